/** A hash table with chaining, which doubles when it is too full. */
public class Chaining {
    static class Entry {
        final String key;
        int count;
        Entry next;

        Entry(String key, Entry next) {
            this.key = key;
            this.next = next;
        }
    }

    Entry[] buckets = new Entry[3];
    int size;

    void count(String key) {
        int at = Math.floorMod(key.hashCode(), buckets.length);
        Entry entry = buckets[at];
        while (entry != null && !entry.key.equals(key)) entry = entry.next;
        if (entry == null) {
            entry = buckets[at] = new Entry(key, buckets[at]);
            size++;
        }
        entry.count++;
        if (size > 2 * buckets.length) grow();
    }

    void grow() {
        Entry[] old = buckets;
        buckets = new Entry[2 * old.length];
        for (Entry entry : old) {
            while (entry != null) {
                Entry rest = entry.next;
                int at = Math.floorMod(entry.key.hashCode(), buckets.length);
                entry.next = buckets[at];
                buckets[at] = entry;
                entry = rest;
            }
        }
    }

    public static void main(String[] args) {
        Chaining table = new Chaining();
        for (String word : "to be or not to be that is the question".split(" ")) table.count(word);
        System.out.println(table.size);
    }
}
