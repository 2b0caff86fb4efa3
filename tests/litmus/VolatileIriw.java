/** Volatile writes have one order, which all readers see. */
public class VolatileIriw {
    static volatile int x, y;
    static int r1, r2, r3, r4;

    static void first() {
        r1 = x;
        r2 = y;
    }

    static void second() {
        r3 = y;
        r4 = x;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> x = 1), new Thread(() -> y = 1), new Thread(VolatileIriw::first), new Thread(VolatileIriw::second)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("" + r1 + r2 + r3 + r4);
    }
}
