// What is alive is copied to the empty
// half, level by level of the tree. The
// garbage is never looked at.
public class Copying {
    static class Tree {
        Tree left, right;
        long a, b, c, d, e, f, g, h, i;
    }

    static Tree grow(int depth) {
        Tree tree = new Tree();
        byte[] dropped = new byte[160];
        if (depth > 1) {
            tree.left = grow(depth - 1);
            tree.right = grow(depth - 1);
        }
        return tree;
    }

    public static void main(String[] args) {
        Tree root = grow(3);
        byte[] more = new byte[368];
    }
}
