import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

// Locks and atomics, on several threads.
public class Accounts {
    long balance;

    synchronized void add(long amount) { balance += amount; }

    public static void main(String[] args) throws InterruptedException {
        AtomicLong total = new AtomicLong();
        Thread[] threads = new Thread[2];
        for (int t = 0; t < threads.length; t++) {
            threads[t] = new Thread(() -> {
                Accounts account = new Accounts();
                ConcurrentHashMap<Integer, Integer> seen = new ConcurrentHashMap<>();
                for (int i = 0; i < 1_000_000; i++) {
                    account.add(i);
                    synchronized (account) { account.balance--; }
                    if (i % 4 == 0) seen.put(i % 1000, i);
                    total.incrementAndGet();
                }
                total.addAndGet(account.balance + seen.size());
            });
            threads[t].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }
}
