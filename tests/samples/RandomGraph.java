// Changes a random graph of objects, and keeps a plan of it in int arrays. Whatever the collector does meanwhile,
// the reachable objects must match the plan. Arguments: a seed, and the number of changes.
import java.lang.ref.WeakReference;
import java.util.*;

public class RandomGraph {
    static final int ROOTS = 24, EDGES = 3;

    static class Node {
        final int number;
        final long[] ballast;
        final Node[] edges = new Node[EDGES - 1];
        Node firstEdge;
        int hash;
        WeakReference<Node> self;

        Node(int number, int size) {
            this.number = number;
            ballast = new long[size];
            Arrays.fill(ballast, number * 31L + size);
        }

        Node edge(int index) { return index == 0 ? firstEdge : edges[index - 1]; }
    }

    static Node[] roots = new Node[ROOTS];
    static int[] plannedRoots = new int[ROOTS];
    static int[] plannedEdges;
    static BitSet seen;

    static int numberOf(Node node) { return node == null ? 0 : node.number; }

    static int verify(Node start, int planned) {
        int count = 0;
        ArrayDeque<Node> queue = new ArrayDeque<>();
        if (numberOf(start) != planned) throw new AssertionError("root " + planned);
        if (start != null) queue.add(start);
        for (Node node; (node = queue.poll()) != null; ) {
            if (seen.get(node.number)) continue;
            seen.set(node.number);
            count++;
            for (long value : node.ballast) {
                if (value != node.number * 31L + node.ballast.length) throw new AssertionError("ballast of " + node.number);
            }
            if (node.hash != 0 && node.hash != node.hashCode()) throw new AssertionError("hash of " + node.number);
            if (node.self != null && node.self.get() != node) throw new AssertionError("weak reference of " + node.number);
            for (int i = 0; i < EDGES; i++) {
                if (numberOf(node.edge(i)) != plannedEdges[node.number * EDGES + i]) throw new AssertionError("edge of " + node.number);
                if (node.edge(i) != null) queue.add(node.edge(i));
            }
        }
        return count;
    }

    static Node wander(Random random) {
        Node node = roots[random.nextInt(ROOTS)];
        for (Node next; node != null && random.nextInt(4) > 0 && (next = node.edge(random.nextInt(EDGES))) != null; ) node = next;
        return node;
    }

    static void link(Node from, int index, Node to, boolean byCopy) {
        if (index == 0) from.firstEdge = to;
        else if (byCopy) System.arraycopy(new Node[] {to}, 0, from.edges, index - 1, 1);
        else from.edges[index - 1] = to;
        plannedEdges[from.number * EDGES + index] = numberOf(to);
    }

    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        int changes = Integer.parseInt(args[1]), checked = 0;
        plannedEdges = new int[(changes + 1) * EDGES];
        seen = new BitSet(changes + 1);
        for (int number = 1; number <= changes; number++) {
            Node node = random.nextInt(3) == 0 ? wander(random) : new Node(number, random.nextInt(20) == 0 ? random.nextInt(300) : random.nextInt(6));
            if (node != null && random.nextInt(8) == 0) node.hash = node.hashCode();
            if (node != null && random.nextInt(8) == 0) node.self = new WeakReference<>(node);
            Node holder = wander(random);
            if (holder == null || random.nextInt(12) == 0) {
                int root = random.nextInt(ROOTS);
                roots[root] = node;
                plannedRoots[root] = numberOf(node);
            } else {
                link(holder, random.nextInt(EDGES), node, random.nextBoolean());
            }
            if (random.nextInt(1500) == 0) System.gc();
            if (number % 100 > 0) continue;
            seen.clear();
            for (int root = 0; root < ROOTS; root++) checked += verify(roots[root], plannedRoots[root]);
        }
        System.out.println("checked " + checked);
    }
}
