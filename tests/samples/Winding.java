import java.io.InputStream;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Comes to its lines in every way that there is. With an argument, three threads do so at once. */
public class Winding {
    static int total;
    static final int[] slots = new int[8];
    static final Winding shared = new Winding();
    long sum;

    static int loops(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += i % 3 == 0 ? twice(i) : i;
        for (int i = 0; i < 3; i++) for (int j = 0; j < i; j++) sum ^= j;
        for (int i = 0; i < n; i++) {
            switch (i & 3) { case 0: sum++; case 1: sum--; break;
                default: sum += twice(sum)
                        + twice(i);
            }
        }
        return sum;
    }

    static int twice(int n) {
        nothing();
        return 2 * n;
    }

    static void nothing() {
    }

    static int startsWithLoop(int n) {
        do n--; while (n > 0);
        return n;
    }

    static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

    static int fail(int depth) {
        for (int i = 0; i < 40; i++) total += i;
        return depth == 0 ? 1 / depth : fail(depth - 1) + 1;
    }

    static int recover(int round) {
        try { return 10 / (round & 1); } catch (ArithmeticException e) { total++; }
        try {
            return fail(3);
        } catch (ArithmeticException e) {
            return -1;
        } finally {
            total--;
        }
    }

    synchronized void add(double weight) {
        sum += (long) (weight * 1.5 + weight * weight);
    }

    public static class Late implements IntSupplier {
        static int seed = loops(30);

        public int getAsInt() {
            for (int i = 0; i < 20; i++) seed += i;
            return seed;
        }
    }

    static class Apart extends ClassLoader {
        IntSupplier load() throws Exception {
            try (InputStream in = Winding.class.getResourceAsStream("Winding$Twin.class")) {
                byte[] bytes = in.readAllBytes();
                return (IntSupplier) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    public static class Twin implements IntSupplier {
        public int getAsInt() {
            int n = 0;
            while (n < 25) n++;
            return n;
        }
    }

    static void work(int rounds, IntSupplier other) {
        IntSupplier twin = new Twin();
        for (int round = 0; round < rounds; round++) {
            int result = loops(40 + round) + startsWithLoop(30) + fib(10) + recover(round);
            slots[round & 7] = result;
            if (round % 5 == 4) Arrays.fill(slots, round);
            shared.add(round);
            total += IntStream.range(0, 20).map(i -> twice(i) + 1).sum();
            byte[] litter = new byte[round % 7 == 6 ? 300_000 : 20_000];
            total += twin.getAsInt() + other.getAsInt() + litter.length;
            if (round > rounds / 2) total += new Late().getAsInt();
        }
    }

    public static void main(String[] args) throws Exception {
        IntSupplier other = args.length > 0 ? () -> 1 : new Apart().load();
        for (int i = 0; i < 2 * args.length; i++) new Thread(() -> work(30, other)).start();
        work(args.length > 0 ? 30 : 40, other);
    }
}
