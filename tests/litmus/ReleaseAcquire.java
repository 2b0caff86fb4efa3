import java.util.concurrent.atomic.AtomicInteger;

/** A release and an acquire carry data along, but do not order a store before a later load. */
public class ReleaseAcquire {
    static final AtomicInteger x = new AtomicInteger(), y = new AtomicInteger();
    static int data, r1, r2;

    static void first() {
        data = 7;
        x.setRelease(1);
        r1 = y.getAcquire();
    }

    static void second() {
        y.setRelease(1);
        r2 = x.getAcquire() == 1 ? data : -1;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(ReleaseAcquire::first), new Thread(ReleaseAcquire::second)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(r1 + " " + r2);
    }
}
