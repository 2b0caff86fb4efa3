import java.util.*;
import java.util.concurrent.*;

/** Two threads that share nothing but the library's collections. */
public class Pipeline {
    public static void main(String[] args) throws InterruptedException {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
        List<Integer> taken = new ArrayList<>();
        List<String> own = new ArrayList<>();
        Thread consumer = new Thread(() -> {
            try {
                for (int i = 0; i < 4; i++) taken.add(queue.take());
            } catch (InterruptedException e) {
                return;
            }
        }, "consumer");
        consumer.start();
        for (int i = 1; i <= 4; i++)
            queue.put(i * 10);
        consumer.join();
        System.out.println(taken + " " + own);
    }
}
