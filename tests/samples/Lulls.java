import java.util.List;
import java.util.function.Consumer;

/** Long stretches in which nothing happens that a search is looking for. */
public class Lulls implements Consumer<Object>, Runnable {
    static void spin() {
        int sum = 0;
        for (int i = 0; i < 80_000; i++) sum += i;
    }

    public void accept(Object item) {
        spin();
        System.out.println(item);
    }

    public void run() { spin(); }

    static Exception fail() {
        try {
            throw new IllegalStateException("early");
        } catch (IllegalStateException e) {
            return e;
        }
    }

    public static void main(String[] args) throws Exception {
        Object first = new Object(), second = new Object();
        first = null;
        spin();
        second = null;
        Exception kept = fail();
        List.of("a", "b").forEach(new Lulls());
        kept.printStackTrace();
        Thread other = new Thread(new Lulls());
        other.start();
        other.join();
        System.out.println("done");
    }
}
