import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.Executors;

/** Threaded programs as students write them. The argument names one. */
public class Racers {
    static volatile int shared;
    static int count;

    static void runAll(Runnable... bodies) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Runnable body : bodies) threads.add(new Thread(body));
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    static void count() {
        for (int i = 0; i < 1000; i++) count++;
    }

    static void dine(Object left, Object right) {
        while (true) {
            synchronized (left) {
                synchronized (right) {
                    System.out.println("Ate, and will think about it for a good while before eating again.");
                }
            }
        }
    }

    static void litter() {
        for (int i = 0; i < 100; i++) count = new byte[100_000].length;
        shared++;
    }

    public static void main(String[] args) throws Exception {
        Object a = new Object(), b = new Object();
        List<Integer> list = new ArrayList<>();
        switch (args[0]) {
            case "counter" -> runAll(Racers::count, Racers::count);
            case "endless" -> runAll(() -> dine(a, b), () -> dine(b, a));
            case "list" -> runAll(() -> list.add(1), () -> list.add(2));
            case "garbage" -> runAll(Racers::litter, () -> shared++);
            case "idle" -> Executors.newSingleThreadExecutor().submit(() -> shared++).get();
            case "chance" -> runAll(() -> shared = new Random().nextInt(), () -> shared = a.hashCode());
            case "input" -> runAll(() -> shared = new Scanner(System.in).nextInt(), () -> shared = 1);
            case "file" -> {
                runAll(() -> shared = 1, () -> shared = 2);
                Path path = Files.writeString(Path.of("log.txt"), "+" + shared, StandardOpenOption.APPEND);
                System.out.println(Files.readString(path));
                return;
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
        System.out.printf("%d %d %s%n", shared, count, list);
    }
}
