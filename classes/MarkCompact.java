// Marking finds what is alive, and that
// slides to the bottom of the heap. The
// gaps become one block, so the large
// array fits.
public class MarkCompact {
    static class Node {
        Node next;
        long a, b, c, d, e, f;
        byte[] data = new byte[240];
    }

    public static void main(String[] args) {
        Node list = null;
        for (int i = 0; i < 4; i++) {
            byte[] dropped = new byte[624];
            Node node = new Node();
            node.next = list;
            list = node;
        }
        byte[] large = new byte[2032];
    }
}
