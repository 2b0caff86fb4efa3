import java.util.*;

/** Links objects of every kind to each other at random. The argument is the seed. */
public class Scramble {
    static class Link {
        Object item;
        Link next;
    }

    static class Fork {
        long key;
        Fork left, right, up;
    }

    static class Hub {
        final Hub[] spokes = new Hub[3];
        final List<Hub> more = new ArrayList<>();
    }

    static class Pair {
        Object first, second;
    }

    static Object make(int kind) {
        return switch (kind) {
            case 0, 1, 2 -> new Link();
            case 3, 4, 5 -> new Fork();
            case 6, 7 -> new Hub();
            case 8 -> new Pair();
            case 9 -> new Object[3];
            case 10 -> new int[2][];
            case 11 -> new int[kind * 7];
            case 12 -> new ArrayList<>();
            case 13 -> new HashMap<>();
            default -> "text";
        };
    }

    @SuppressWarnings("unchecked")
    static void join(Object from, Object to, int at) {
        if (from instanceof Link link) {
            if (to instanceof Link next) link.next = next;
            else if (at == 0) link.item = to;
        } else if (from instanceof Fork fork && to instanceof Fork other) {
            if (at == 0) fork.left = other;
            else fork.right = other;
            other.up = fork;
        } else if (from instanceof Hub hub && to instanceof Hub other) {
            if (at == 0) hub.more.add(other);
            else hub.spokes[at] = other;
        } else if (from instanceof Pair pair) {
            if (at == 0) pair.first = to;
            else pair.second = to;
        } else if (from instanceof int[][] grid) {
            grid[at % 2] = to instanceof int[] row ? row : new int[at];
        } else if (from instanceof Object[] array) {
            array[at] = to;
        } else if (from instanceof List) {
            ((List<Object>) from).add(to);
        } else if (from instanceof Map) {
            ((Map<Object, Object>) from).put(at, to);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        Object[] all = new Object[8 + random.nextInt(20)];
        for (int i = 0; i < all.length; i++) all[i] = make(random.nextInt(15));
        for (int round = 0; round < 120; round++) {
            Object from = all[random.nextInt(all.length)], to = all[random.nextInt(all.length)];
            join(from, to, random.nextInt(3));
            if (round % 9 == 0) all[random.nextInt(all.length)] = make(random.nextInt(15));
        }
    }
}
