import java.util.*;

/** Things for expressions to read, and a loop of as many rounds as the argument says. */
public class Conditions {
    enum Colour { RED, GREEN }

    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static long total = 7;
    final String title = "树 and leaf";

    class Inner {
        int look(double scale) {
            int[][] grid = {{1, 2, 3}, {4}};
            Node list = new Node(1, new Node(2, null));
            Integer boxed = 1000, twin = 1000;
            char letter = 'b';
            byte small = -3;
            float half = 0.5f;
            boolean flag = true;
            Colour colour = Colour.GREEN;
            Object any = list;
            StringBuilder built = new StringBuilder("abc");
            List<String> words = new ArrayList<>(List.of("one", "two"));
            Set<Integer> seen = new HashSet<>(List.of(1, 2, 3));
            Deque<Integer> queue = new ArrayDeque<>();
            queue.push(1);
            return title.length(); // look
        }
    }

    public static void main(String[] args) {
        new Conditions().new Inner().look(2.5);
        int[] counts = new int[4];
        Node head = new Node(0, null);
        for (int i = 0, rounds = Integer.parseInt(args[0]); i < rounds; i++) {
            counts[i & 3]++; // loop
            head.value = i;
            total += i;
        }
    }
}
