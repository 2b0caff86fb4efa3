/** A red-black tree with parent pointers. */
public class RedBlack {
    static class Node {
        final int key;
        boolean red = true;
        Node left, right, parent;

        Node(int key, Node parent) {
            this.key = key;
            this.parent = parent;
        }
    }

    static Node root;

    /** Lifts a node above its parent. */
    static void rotate(Node node) {
        Node parent = node.parent, above = parent.parent;
        Node inner = node == parent.left ? node.right : node.left;
        if (node == parent.left) {
            parent.left = inner;
            node.right = parent;
        } else {
            parent.right = inner;
            node.left = parent;
        }
        if (inner != null) inner.parent = parent;
        parent.parent = node;
        node.parent = above;
        if (above == null) root = node;
        else if (above.left == parent) above.left = node;
        else above.right = node;
    }

    static void repair(Node node) {
        while (node.parent != null && node.parent.red) {
            Node parent = node.parent, above = parent.parent;
            Node uncle = parent == above.left ? above.right : above.left;
            if (uncle != null && uncle.red) {
                parent.red = uncle.red = false;
                above.red = true;
                node = above;
            } else if ((node == parent.left) != (parent == above.left)) {
                rotate(node);
                node = parent;
            } else {
                parent.red = false;
                above.red = true;
                rotate(parent);
            }
        }
        root.red = false;
    }

    static void insert(int key) {
        Node parent = null;
        for (Node at = root; at != null; at = key < at.key ? at.left : at.right) parent = at;
        Node node = new Node(key, parent);
        if (parent == null) root = node;
        else if (key < parent.key) parent.left = node;
        else parent.right = node;
        repair(node);
    }

    public static void main(String[] args) {
        for (int key : new int[] {41, 38, 31, 12, 19, 8, 50, 45, 60, 5}) insert(key);
        System.out.println(root.key);
    }
}
