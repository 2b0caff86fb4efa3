public class Teamwork {
    record Node(Node left, Node right) {}

    static Node tree(int depth) {
        return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1));
    }

    static Node list(int length) {
        return length == 0 ? null : new Node(list(length - 1), null);
    }

    public static void main(String[] args) {
        Node kept = tree(4);
        for (int i = 0; i < 3; i++) litter();
        kept = list(15);
        for (int i = 0; i < 2; i++) litter();
    }

    static void litter() {
        byte[] garbage = new byte[584];
    }
}
