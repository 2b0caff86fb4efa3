import java.util.*;

/** A cache that drops what was used least recently: a map into a doubly linked list. */
public class LruCache {
    static class Node {
        Node previous, next;
        final String key;

        Node(String key) {
            this.key = key;
        }
    }

    final Node head = new Node("head"), tail = new Node("tail");
    final Map<String, Node> nodes = new HashMap<>();

    LruCache() {
        head.next = tail;
        tail.previous = head;
    }

    void unlink(Node node) {
        node.previous.next = node.next;
        node.next.previous = node.previous;
    }

    void use(String key) {
        Node node = nodes.get(key);
        if (node == null) nodes.put(key, node = new Node(key));
        else unlink(node);
        node.next = head.next;
        node.previous = head;
        head.next.previous = node;
        head.next = node;
        if (nodes.size() > 3) unlink(nodes.remove(tail.previous.key));
    }

    public static void main(String[] args) {
        LruCache cache = new LruCache();
        for (String key : List.of("a", "b", "c", "a", "d", "c")) cache.use(key);
        System.out.println(cache.head.next.key);
    }
}
