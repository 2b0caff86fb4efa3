/** A skip list, with the heights that the coin would have given. */
public class SkipList {
    static class Node {
        final int key;
        final Node[] next;

        Node(int key, int height) {
            this.key = key;
            next = new Node[height];
        }
    }

    static void insert(Node head, int key, int height) {
        Node added = new Node(key, height), node = head;
        for (int level = head.next.length - 1; level >= 0; level--) {
            while (node.next[level] != null && node.next[level].key < key) node = node.next[level];
            if (level >= height) continue;
            added.next[level] = node.next[level];
            node.next[level] = added;
        }
    }

    public static void main(String[] args) {
        Node head = new Node(-1, 4);
        for (int[] pair : new int[][] {{30, 2}, {10, 1}, {50, 4}, {20, 3}, {70, 1}, {60, 2}, {40, 2}})
            insert(head, pair[0], pair[1]);
        System.out.println(head.next[0].key);
    }
}
