import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A pool's two threads can lose an update, and Future.get() waits for them. */
public class Pool {
    static volatile int count;

    static int add() {
        return ++count;
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<Integer> first = pool.submit(Pool::add), second = pool.submit(Pool::add);
        System.out.println(first.get() + " " + second.get());
        pool.shutdown();
    }
}
