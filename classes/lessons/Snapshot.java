public class Snapshot {
    record Link(Link next) {}
    static class Node { Node next; }

    public static void main(String[] args) {
        Node b = new Node(); b.next = new Node();
        Link chain;
        Node a = new Node(), dead = new Node();
        chain = new Link(new Link(new Link(new Link(null))));
        System.gc();
        dead = null;
        byte[] big = new byte[200];
        for (int i = 0; i < 2; i++) big[i]++;
        a.next = b.next;
        b.next = null;
        for (int i = 0; i < 40; i++) big[i]++;
    }
}
