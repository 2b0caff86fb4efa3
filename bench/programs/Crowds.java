import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Random;

/** Builds something large, collects, and then keeps changing it. Arguments: its shape, and its size. */
public class Crowds {
    static class Node {
        Node next, other;
        int value;

        Node(Node next) {
            this.next = next;
        }
    }

    static Node build(int size) {
        Node head = null;
        for (int i = 0; i < size; i++) head = new Node(head);
        return head;
    }

    /** Pushes and pops at the front of a list, and inserts and removes nodes halfway down. */
    static void list(int size) {
        Node head = build(size), middle = head;
        for (int i = 0; i < size / 2; i++) middle = middle.next;
        for (System.gc(); ; middle = middle.next) {
            head = new Node(new Node(head)).next;
            middle.next = new Node(middle.next);
            middle.next.next = middle.next.next.next;
        }
    }

    static Node grow(int size) {
        if (size == 0) return null;
        Node node = new Node(null);
        node.next = grow(size / 2);
        node.other = grow((size - 1) / 2);
        return node;
    }

    /** Rotates a tree at its root. */
    static void tree(int size) {
        Node root = grow(size);
        System.gc();
        for (int i = 0; ; i++) {
            Node child = i % 2 == 0 ? root.next : root.other;
            if (i % 2 == 0) {
                root.next = child.other;
                child.other = root;
            } else {
                root.other = child.next;
                child.next = root;
            }
            root = child;
        }
    }

    /** Replaces the entries of a map of strings, and passes them through a queue. */
    static void library(int size) {
        HashMap<String, Node> map = new HashMap<>();
        ArrayDeque<Node> queue = new ArrayDeque<>();
        for (int i = 0; i < size / 4; i++) map.put("key" + i, new Node(null));
        System.gc();
        for (int i = 0; ; i++) {
            queue.add(map.put("key" + i, new Node(null)));
            if (queue.size() > 3) queue.remove();
        }
    }

    /** Moves the links of a graph in which each node leads to two others at random. */
    static void graph(int size) {
        Node[] nodes = new Node[size];
        Random random = new Random(1);
        for (int i = 0; i < size; i++) nodes[i] = new Node(i == 0 ? null : nodes[i - 1]);
        for (Node node : nodes) node.other = nodes[random.nextInt(size)];
        Node start = nodes[size - 1];
        nodes = null;
        System.gc();
        for (Node node = start; ; node = node.other) node.other = node.other.other.other;
    }

    static void stack(int depth, Node list) {
        if (depth > 0) stack(depth - 1, new Node(list));
        for (System.gc(); ; list = list.next) list = new Node(build(1).next = list);
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "list" -> list(size);
            case "tree" -> tree(size);
            case "graph" -> graph(size);
            case "library" -> library(size);
            default -> stack(size, null);
        }
    }
}
