/** A notify that comes before the wait is lost. */
public class LostNotify {
    static synchronized void waiter() {
        try {
            LostNotify.class.wait();
        } catch (InterruptedException e) {
            System.out.println("interrupted");
        }
    }

    static synchronized void notifier() {
        LostNotify.class.notify();
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(LostNotify::waiter), new Thread(LostNotify::notifier)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("woken");
    }
}
