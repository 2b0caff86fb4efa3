import java.util.concurrent.atomic.*;

public class Cas {
    static final AtomicInteger count =
        new AtomicInteger();

    static void add() {
        int old;
        do {
            old = count.get();
        } while (!count.compareAndSet(
            old, old + 1));
    }

    public static void main(String[] args) {
        new Thread(Cas::add, "Ann").start();
        new Thread(Cas::add, "Bob").start();
    }
}
