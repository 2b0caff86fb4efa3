import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The same with the locks of java.util.concurrent. */
public class ExplicitLocks {
    static final Lock left = new ReentrantLock(), right = new ReentrantLock();
    static int count;

    static void take(Lock first, Lock second) {
        first.lock();
        second.lock();
        count++;
        second.unlock();
        first.unlock();
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> take(left, right)), new Thread(() -> take(right, left))};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(count);
    }
}
