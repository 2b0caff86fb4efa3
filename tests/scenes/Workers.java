import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Eight threads that share a counter, an array and a list, with too little synchronisation. */
public class Workers {
    static final List<Integer> results = new ArrayList<>();
    static final CountDownLatch done = new CountDownLatch(8);
    static final long[] totals = new long[2];
    static int count;
    static volatile int turn;

    static void work(int number) {
        count++;
        totals[number % 2] += number;
        Thread.yield();
        results.add(number);
        turn = number;
        done.countDown();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 8; i++) {
            int number = i;
            new Thread(() -> work(number), "pool-1-thread-" + (i + 1)).start();
        }
        done.await();
        System.out.println(count);
    }
}
