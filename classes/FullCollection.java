// A full collection marks what is alive,
// gives it new addresses, adjusts the
// pointers and slides it all together.
public class FullCollection {
    static class Node {
        Node next;
        byte[] data = new byte[120];
    }

    public static void main(String[] args) {
        Node list = new Node();
        list.next = new Node();
        list.next.next = new Node();
        System.gc(); // all go to Old
        list.next = list.next.next;
        list.next.next = new Node();
        System.gc(); // the gap is closed
    }
}
