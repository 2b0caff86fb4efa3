// Marking finds what is alive, and the
// sweep puts the rest on a free list. No
// object moves, so the gaps stay: at last
// one array fits none of them.
public class MarkSweep {
    public static void main(String[] args) {
        byte[][] kept = new byte[6][];
        for (int i = 0; i < 6; i++) {
            kept[i] = new byte[304];
            byte[] dropped = new byte[304];
        }
        // The heap is full. Sweep it.
        byte[] small = new byte[208];
        try {
            // Enough is free, in all.
            byte[] large = new byte[1008];
            System.out.println("It fits.");
        } catch (OutOfMemoryError e) {
            System.out.println("No room.");
        }
    }
}
