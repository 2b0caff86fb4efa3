// One program for all four collectors. It
// keeps a third of what it makes, drops a
// cycle, and then asks for a large array.
// Try each name after --collector.
public class Algorithms {
    static class Node {
        Node other;
        long a, b, c, d, e, f;
    }

    static void dropCycle() {
        Node a = new Node();
        a.other = new Node();
        a.other.other = a;
    }

    public static void main(String[] args) {
        dropCycle();
        byte[][] kept = new byte[5][];
        for (int i = 0; i < 5; i++) {
            byte[] dropped = new byte[496];
            kept[i] = new byte[224];
        }
        try {
            byte[] large = new byte[1264];
            System.out.println("It fits.");
        } catch (OutOfMemoryError e) {
            System.out.println("No room.");
        }
    }
}
