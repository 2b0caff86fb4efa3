import java.lang.ref.WeakReference;
import java.util.*;

/** Makes, links and drops objects in every way, at random. Arguments: a seed, and the number of rounds. */
public class Lives {
    static class Node {
        Node next, other;
        long weight;
        final int[] numbers;

        Node(int size) {
            numbers = new int[size];
        }
    }

    static class Mortal extends Node {
        Mortal() {
            super(1);
        }

        @Override
        protected void finalize() {
            finalized++;
        }
    }

    static class Late {
        static int first = 7, second;

        static long twice(long value) {
            return 2 * value;
        }
    }

    static final Node[] roots = new Node[6];
    static final List<Node> list = new LinkedList<>();
    static WeakReference<Node> weak = new WeakReference<>(null);
    static Random random;
    static int finalized, total;

    static Node any() {
        Node node = roots[random.nextInt(roots.length)];
        while (node != null && node.next != null && random.nextBoolean()) node = node.next;
        return node == null ? new Node(random.nextInt(12)) : node;
    }

    static Node ring(int length) {
        Node first = new Node(0), last = first;
        for (int i = 1; i < length; i++) (last = last.next = new Node(1)).other = first;
        return last.next = first;
    }

    static int depth(Node node, int levels, long weight) {
        if (levels == 0) throw new IllegalStateException();
        node.weight += weight;
        return 1 + depth(new Node(2), --levels, weight + 1);
    }

    static void change(int round) throws InterruptedException {
        int root = random.nextInt(roots.length);
        switch (random.nextInt(14)) {
            case 0 -> roots[root] = ring(2 + random.nextInt(5));
            case 1 -> roots[root] = roots[root] == null ? null : roots[root].next;
            case 2 -> any().next = any();
            case 3 -> any().other = random.nextBoolean() ? null : new Node(random.nextInt(80));
            case 4 -> weak = new WeakReference<>(roots[root] == null || random.nextBoolean() ? new Node(3) : any());
            case 5 -> roots[root] = weak.get();
            case 6 -> list.add(any());
            case 7 -> list.removeIf(node -> node.numbers.length % 2 == root % 2);
            case 8 -> Arrays.fill(any().numbers, round);
            case 9 -> roots[root] = new Mortal();
            case 10 -> {
                int[] numbers = any().numbers;
                if (numbers.length > 0) total += numbers[0]++ + (int) (any().weight = Late.twice(round));
            }
            case 11 -> {
                try {
                    total += depth(any(), 3, round);
                } catch (IllegalStateException expected) {
                    Late.second = round;
                }
            }
            case 12 -> {
                Thread helper = new Thread(() -> roots[root] = (Node) Objects.requireNonNull((Object) new Node(4)));
                helper.start();
                helper.join();
            }
            default -> {
                if (round % 3 == 0) System.gc();
                for (int i = 0; i < 1500; i++) total += i;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        random = new Random(Long.parseLong(args[0]));
        for (int round = 0; round < Integer.parseInt(args[1]); round++) change(round);
    }
}
