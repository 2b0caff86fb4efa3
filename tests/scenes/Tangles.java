import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that wait for each other, in the way that the first argument names. */
public class Tangles {
    interface Work { void run() throws Exception; }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name);
        thread.start();
        return thread;
    }

    static void pause() {
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static class Hen { static { pause(); new Egg(); } }
    static class Egg { static { pause(); new Hen(); } }

    static void dine(int count, boolean givesUp) {
        ReentrantLock[] forks = new ReentrantLock[count];
        for (int i = 0; i < count; i++) forks[i] = new ReentrantLock();
        CountDownLatch seated = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            ReentrantLock left = forks[i], right = forks[(i + 1) % count];
            start("哲学家 philosopher-" + i, () -> {
                left.lock();
                left.lock();
                seated.countDown();
                seated.await();
                if (givesUp) right.tryLock(1, TimeUnit.SECONDS);
                else right.lock();
            });
        }
    }

    static long visits;

    static void mark() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "locks", "timed" -> {
                dine(Integer.parseInt(args[1]), args[0].equals("timed"));
                Thread.sleep(500);
                mark();
            }
            case "join" -> {
                synchronized (Tangles.class) {
                    start("child", () -> { synchronized (Tangles.class) { mark(); } }).join();
                }
            }
            case "crowd" -> {
                for (int i = 0; i < Integer.parseInt(args[1]); i++)
                    start("", () -> { synchronized (args) { Thread.sleep(1); visits++; } });
                mark();
            }
            case "self" -> Thread.currentThread().join();
            case "classes" -> {
                start("farmer", Hen::new);
                new Egg();
            }
            default -> {
                ReentrantLock lock = new ReentrantLock();
                start("sleeper", () -> { lock.lock(); lock.newCondition().await(); });
                pause();
                start("leaver", lock::lock).join();
                start("listener", () -> { synchronized (args) { args.wait(); } });
                lock.lock();
            }
        }
    }
}
