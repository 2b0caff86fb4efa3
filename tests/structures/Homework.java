import java.util.*;

/** Several structures at once, some of which have survived a collection. */
public class Homework {
    static class Node {
        int value;
        Node next;
        Node(int v, Node n) { value = v; next = n; }
    }

    static Node reverse(Node head) {
        Node prev = null, cur = head;
        while (cur != null) {
            Node next = cur.next;
            cur.next = prev;
            prev = cur;
            cur = next;
        }
        return prev;
    }

    static class Tree {
        int key;
        Tree left, right;
        Tree(int k) { key = k; }
    }

    static Tree insert(Tree tree, int key) {
        if (tree == null) return new Tree(key);
        if (key < tree.key) tree.left = insert(tree.left, key);
        else tree.right = insert(tree.right, key);
        return tree;
    }

    public static void main(String[] args) {
        Node list = new Node(3, new Node(7, new Node(1, new Node(9, new Node(4, null)))));
        Tree root = insert(insert(new Tree(50), 30), 70);
        System.gc();
        insert(insert(insert(insert(root, 20), 40), 80), 45);
        int[][] grid = {{0, 1, 2, 3}, {0, 2, 4, 6}, {0, 3, 6, 9}};
        Map<String, Integer> ages = new TreeMap<>(Map.of("Ann", 31, "Bob", 40, "Eve", 27));
        list = reverse(list);
        System.out.println(list.value + " " + grid[2][3] + " " + ages);
    }
}
