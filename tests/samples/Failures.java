import java.util.*;
import java.util.concurrent.*;

/** Each way to fail, after as many rounds of a loop as the second argument says. */
public class Failures {
    static class Broken {
        static int value = divide(0);
    }

    static int rounds;
    static final Object lock = new Object();

    static int divide(int by) {
        for (int i = 0; i < rounds; i++) by *= 3;
        return 1 / by; // thrown
    }

    static void guarded() throws Exception {
        try (AutoCloseable resource = () -> System.out.println("closed")) {
            synchronized (lock) {
                try {
                    divide(0);
                } finally {
                    try {
                        Integer.parseInt("x");
                    } catch (NumberFormatException e) {
                        System.out.println("finally");
                    }
                }
            }
        } catch (IllegalStateException e) {
            System.out.println("never");
        }
    }

    @SuppressWarnings("finally")
    static int swallow() {
        try {
            return divide(0);
        } finally {
            return 0;
        }
    }

    static void retry() {
        for (int tries = 1; ; tries++) {
            try {
                divide(0);
            } catch (ArithmeticException e) {
                if (tries == 3) throw e; // given up
            }
        }
    }

    static void fill() {
        List<long[]> kept = new ArrayList<>();
        try {
            while (true) kept.add(new long[1000]); // full
        } catch (OutOfMemoryError e) {
            kept = null;
        }
    }

    public static void main(String[] args) throws Exception {
        rounds = Integer.parseInt(args[1]);
        swallow();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        switch (args[0]) {
            case "guarded" -> guarded();
            case "retry" -> retry();
            case "memory" -> fill();
            case "initializer" -> System.out.println(Broken.value);
            case "library" -> List.of(0).forEach(n -> divide(n));
            case "thread" -> new Thread(() -> divide(0), "worker").start();
            case "execute" -> pool.execute(() -> divide(0));
            case "submit" -> pool.submit(() -> divide(0));
            case "server" -> serve(args.length);
            case "timer" -> new Timer("ticker");
            case "forgotten" -> {
                pool.submit(() -> System.out.println("task"));
                pool.submit(() -> System.out.println("task"));
                return;
            }
        }
        pool.shutdown();
    }

    static void serve(int tries) {
        try {
            divide(0);
        } catch (ArithmeticException e) {
            if (tries == 0) throw e;
            while (true) tries++;
        }
    }
}
