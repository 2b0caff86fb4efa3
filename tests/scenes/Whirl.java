import java.io.*;
import java.lang.ref.WeakReference;
import java.nio.file.*;
import java.util.*;

/** A little of all that is hard to repeat: threads, collections, input, clocks, chance and a file. */
public class Whirl {
    static class Link {
        Link next;
        long stamp = System.nanoTime();
        int[] load;
    }

    static class Late {
        static int value = 7;
    }

    static final Random random = new Random();
    static final List<Object> kept = new ArrayList<>();
    static int count;
    static Link chain;

    static int depth(int n) {
        if (n == 0) throw new IllegalStateException();
        return depth(n - 1) + 1;
    }

    static void churn(int rounds) {
        for (int i = 0; i < rounds; i++) {
            Link link = new Link();
            link.load = new int[i % 16];
            link.next = i % 20 == 0 ? null : chain;
            chain = link;
            count++;
            for (int j = 0; j < 12; j++) link.stamp += j;
        }
    }

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        Path log = Path.of(args[0]);
        for (int round = 0; round < Integer.parseInt(args[1]); round++) {
            Thread helper = new Thread(() -> churn(250), "helper " + round);
            helper.start();
            churn(250 + random.nextInt(10));
            try {
                depth(3);
            } catch (IllegalStateException e) {
                synchronized (kept) { kept.add(new WeakReference<>(e)); }
            }
            helper.join();
            String line = round % 2 == 0 ? in.readLine() : "" + Late.value;
            Files.writeString(log, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            System.out.println(line + " " + Files.size(log) + " " + System.currentTimeMillis() + " " + chain.hashCode());
            if (round % 3 == 2) System.gc();
        }
    }
}
