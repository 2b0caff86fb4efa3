// What no root leads to is garbage, even
// if other garbage refers to it.
public class Reachability {
    static class Node { Node left, right; }

    public static void main(String[] args) {
        Node top = new Node();
        top.left = new Node();
        top.right = new Node();
        top.left.left = new Node();
        top.left.right = new Node();
        top.right.left = top.left.right;
        Node ring = new Node();
        ring.left = new Node();
        ring.left.left = ring;
        ring.right = top.left.left;
        ring = null;
        System.gc();
    }
}
