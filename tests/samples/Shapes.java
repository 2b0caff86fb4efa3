import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;

/** Dumps a heap with one of each structure. */
public class Shapes {
    static class Link {
        int value;
        Link next;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    record Tree(int key, Tree left, Tree right) {}

    enum Suit { HEARTS, SPADES }

    static Link list = new Link(1001, new Link(1002, new Link(1003, null)));
    static Tree tree = new Tree(2050, new Tree(2030, null, new Tree(2040, null, null)), new Tree(2070, null, null));
    static Map<String, Suit> suits = new TreeMap<>(Map.of("ann", Suit.HEARTS, "博", Suit.SPADES));
    static int[][] grid = {{3001, 3002}, {3003, 3004, 3005}};
    static Deque<Integer> queue = new ArrayDeque<>();
    static long[] large = new long[100_000];

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) queue.add(i);
        while (queue.peek() < 29_997) queue.remove();
        Arrays.fill(large, -7);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
    }
}
