import java.util.*;

/** Keeps as many nodes as its argument says, and then walks a few in the middle. */
public class ManyNodes {
    static class Node {
        int value;
        Node next;
    }

    static List<Node> all = new ArrayList<>();

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        Node head = null;
        for (int i = 0; i < count; i++) {
            Node node = new Node();
            node.value = i;
            node.next = head;
            head = node;
            all.add(node);
        }
        Node middle = all.get(count / 2);
        long sum = 0;
        for (int i = 0; i < 5; i++, middle = middle.next) sum += middle.value;
        System.gc();
        System.out.println(sum);
    }
}
