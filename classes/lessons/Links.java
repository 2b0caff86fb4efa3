public class Links {
    static class Node {
        int value;
        Node next;
        Node(int v, Node n) { value = v; next = n; }
    }

    static Node reverse(Node cur) {
        Node prev = null;
        while (cur != null) {
            Node rest = cur.next;
            cur.next = prev;
            prev = cur;
            cur = rest;
        }
        return prev;
    }

    public static void main(String[] args) {
        Node head = new Node(1, new Node(3, null));
        head.next.next = new Node(4, null);
        Node two = new Node(2, head.next);
        head.next = two;
        two.next = two.next.next;
        head = reverse(head);
    }
}
