// A leak: every node stays reachable.
// The error comes only after a last full
// collection has failed to make room.
public class OutOfMemory {
    static class Node {
        Node next;
        byte[] data = new byte[500];
    }

    public static void main(String[] args) {
        Node list = null;
        try {
            while (true) {
                Node node = new Node();
                node.next = list;
                list = node;
            }
        } catch (OutOfMemoryError e) {
            list = null;
            System.out.println(e.getMessage());
        }
    }
}
