import java.util.concurrent.atomic.AtomicInteger;

/** Of two compare-and-sets one wins, and no increment is lost. */
public class CompareAndSet {
    static final AtomicInteger owner = new AtomicInteger(), count = new AtomicInteger();
    static boolean r1, r2;

    static boolean claim(int id) {
        count.incrementAndGet();
        return owner.compareAndSet(0, id);
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> r1 = claim(1)), new Thread(() -> r2 = claim(2))};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(r1 + " " + r2 + " " + owner + " " + count);
    }
}
