import java.time.DayOfWeek;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

// Prints what could depend on the folder or the environment: a schedule, the clock, hashes and random numbers.
public class Anywhere {
    static int counter;

    static class Late {}

    public static void main(String[] args) throws Exception {
        List<String> order = Collections.synchronizedList(new ArrayList<>());
        Runnable work = () -> {
            for (int i = 0; i < 20_000; i++) {
                counter++;
                if (i % 2000 == 0) order.add(Thread.currentThread().getName() + new Late().hashCode() % 10);
            }
        };
        ExecutorService pool = Executors.newFixedThreadPool(3);
        for (int i = 0; i < 3; i++) pool.execute(work);
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        System.out.println(counter + " " + order);
        System.out.println(new HashSet<>(List.of(DayOfWeek.values())));
        System.out.println(new HashSet<>(List.of(Late.class, String.class, Anywhere.class, int.class)));
        System.out.println(work.hashCode() + " " + Thread.currentThread().hashCode());
        System.out.println(new Random().nextInt() + " " + ThreadLocalRandom.current().nextInt());
        System.out.println(new SplittableRandom().nextInt());
        IntStream.range(0, 40).parallel().forEach(i -> System.out.print(i + " "));
        System.gc();
        System.out.println(System.nanoTime());
    }
}
