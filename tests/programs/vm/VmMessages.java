// Checks the words of the exceptions that the VM itself makes.
import java.lang.reflect.Array;
import java.util.*;

public class VmMessages {
    static class Node {
        Node next;
        long[][] grid = new long[2][];
        Node find(String key, StringBuilder[] hints, List<Object> seen) { return null; }
    }

    static class Failing {
        static final int VALUE = Integer.parseInt("x");
    }

    static Node[] nodes = new Node[3];
    static int index = 1;

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | LinkageError e) {
            System.out.println(e + " / " + e.getCause());
        }
    }

    static native void missing(int a, String[] b);

    static synchronized int locked(int depth) { return depth == 0 ? 1 / depth : locked(depth - 1); }

    public static void main(String[] args) {
        Node node = new Node(), ring = new Node();
        ring.next = ring;
        attempt(() -> node.grid[index][0]++);
        attempt(() -> nodes[index + 1].next = node);
        attempt(() -> nodes[ring.grid.length].find("", null, null));
        attempt(() -> ring.next.next.next.next.next.next.grid[1][0] = 1);
        attempt(() -> node.find("", null, null).next = null);
        attempt(() -> (index > 0 ? node.next : nodes[0]).next = null);
        attempt(() -> { synchronized (node.next) { index++; } });
        attempt(() -> { throw (RuntimeException) (Object) node.next; });
        attempt(() -> Optional.of(node).map(n -> Arrays.asList(n.next)).get().forEach(Object::toString));

        Object[][] copies = {
            {new int[2], -1, new int[2], 0, 1}, {new int[2], 0, new int[2], -1, 1}, {new int[2], 0, new int[2], 0, -1},
            {new byte[2], 1, new byte[3], 0, 2}, {new Node[3], 0, new Node[2], 1, 2}, {"text", 0, new int[1], 0, 1},
            {new int[1], 0, "text", 0, 1}, {new int[1], 0, new long[1], 0, 1}, {new int[1], 0, new Node[1], 0, 1},
            {new Object[] {node, "text"}, 0, new Node[2], 0, 2}, {null, 0, new int[1], 0, 0},
        };
        for (Object[] c : copies) attempt(() -> System.arraycopy(c[0], (int) c[1], c[2], (int) c[3], (int) c[4]));

        attempt(() -> System.out.println((Node[]) (Object) new int[1][1]));
        attempt(() -> System.out.println((List<?>) (Object) new java.sql.Date(0)));
        attempt(() -> Array.set(new int[1], 0, 1L));
        attempt(() -> Array.get(node, 0));
        attempt(node::notify);
        attempt(() -> missing(1, args));
        attempt(() -> locked(3));
        System.out.println(Thread.holdsLock(VmMessages.class));
        for (int i = 0; i < 2; i++) attempt(() -> System.out.println(Failing.VALUE));
    }
}
