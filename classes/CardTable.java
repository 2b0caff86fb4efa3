// Only an array in Old refers to the
// Entry. The store has dirtied a card,
// and the collector reads just that one.
public class CardTable {
    static class Entry {}

    public static void main(String[] args) {
        // Bigger than Eden, so born in Old.
        Entry[] table = new Entry[500];
        table[300] = new Entry();
        for (int i = 0; i < 6; i++) {
            byte[] garbage = new byte[180];
        }
    }
}
