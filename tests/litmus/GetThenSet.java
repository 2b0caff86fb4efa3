import java.util.concurrent.atomic.AtomicInteger;

/** Two atomic operations are not one. */
public class GetThenSet {
    static final AtomicInteger count = new AtomicInteger();

    static void add() {
        count.set(count.get() + 1);
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(GetThenSet::add), new Thread(GetThenSet::add), new Thread(GetThenSet::add)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(count);
    }
}
