// A thin lock is not always enough.
public class Inflation {
    public static void main(String[] args)
            throws InterruptedException {
        Object lock = new Object();
        synchronized (lock) {
            lock.wait(1);
        }
        System.out.println("unlocked");
    }
}
