/** Two threads take two locks in opposite orders, with nothing in between. */
public class LockOrder {
    static final Object left = new Object(), right = new Object();

    static void take(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {}
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> take(left, right)), new Thread(() -> take(right, left))};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("done");
    }
}
