/** A guarded wait gets its value, whichever thread comes first. */
public class WaitNotify {
    static final Object lock = new Object();
    static int value, got;

    static void producer() {
        synchronized (lock) {
            value = 5;
            lock.notifyAll();
        }
    }

    static void consumer() {
        synchronized (lock) {
            try {
                while (value == 0) lock.wait();
            } catch (InterruptedException e) {
                return;
            }
            got = value;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(WaitNotify::consumer), new Thread(WaitNotify::producer)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(got);
    }
}
