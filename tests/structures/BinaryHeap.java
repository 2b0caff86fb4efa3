/** A heap in an array. A new key rises until its parent is smaller. */
public class BinaryHeap {
    final int[] keys = new int[12];
    int size;

    void add(int key) {
        int child = size++;
        keys[child] = key;
        while (child > 0) {
            int parent = (child - 1) / 2;
            if (keys[parent] <= keys[child]) break;
            int moved = keys[parent];
            keys[parent] = keys[child];
            keys[child] = moved;
            child = parent;
        }
    }

    public static void main(String[] args) {
        BinaryHeap heap = new BinaryHeap();
        for (int key : new int[] {42, 17, 88, 5, 23, 61, 9, 3}) heap.add(key);
        System.out.println(heap.keys[0]);
    }
}
