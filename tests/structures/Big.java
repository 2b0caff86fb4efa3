/** Structures too big to draw whole. The argument says how big. */
public class Big {
    static class Link {
        int value;
        Link next;
    }

    static class Tree {
        int key;
        Tree left, right;
    }

    static Tree build(int low, int high) {
        if (low > high) return null;
        Tree tree = new Tree();
        tree.key = (low + high) / 2;
        tree.left = build(low, tree.key - 1);
        tree.right = build(tree.key + 1, high);
        return tree;
    }

    static int visit(Link list, Tree root, int[] squares, int wanted) {
        Link link = list;
        while (link.value < wanted) link = link.next;
        Tree tree = root;
        while (tree.key != wanted) tree = wanted < tree.key ? tree.left : tree.right;
        squares[wanted] = link.value * tree.key;
        for (int i = 0; i < 40; i++) link = link.next;
        return squares[wanted];
    }

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 300;
        Link list = null;
        for (int value = size; value > 0; value--) {
            Link link = new Link();
            link.value = value;
            link.next = list;
            list = link;
        }
        System.out.println(visit(list, build(1, size), new int[size], size / 3));
    }
}
