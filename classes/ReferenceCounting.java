// Each object counts the references to it,
// and is freed when the last one goes. Two
// objects that hold each other never are.
public class ReferenceCounting {
    static class Node {
        Node next;
        long data;
    }

    public static void main(String[] args) {
        Node list = new Node();
        list.next = new Node();
        list.next.next = new Node();
        Node alias = list;
        list = null;
        alias = null; // all three go

        Node a = new Node();
        Node b = new Node();
        a.next = b;
        b.next = a;
        a = null;
        b = null; // the cycle leaks
        System.gc();
    }
}
