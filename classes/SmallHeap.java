// Most objects die young. When Eden is
// full, the few that live are copied to a
// survivor space, and later on to Old.
public class SmallHeap {
    static class Note {
        int number;
        long[] text = new long[16];
    }

    public static void main(String[] args) {
        int[] kept = {1, 2, 3}; // grows old
        Note latest = null;
        for (int i = 0; i < 20; i++) {
            // The one before is garbage.
            latest = new Note();
            latest.number = i;
        }
        kept[0] = latest.number;
    }
}
