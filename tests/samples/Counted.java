// What a program can notice of reference counting. The argument names the part to run.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.Semaphore;

public class Counted {
    static class Cell {
        Cell left, right;
    }

    static class Mortal {
        static final Semaphore finalized = new Semaphore(0);

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalized.release();
        }
    }

    static Cell join(Cell left, Cell right, int depth) {
        Cell cell = new Cell();
        cell.left = depth > 0 ? join(right, left, depth - 1) : left;
        cell.right = right;
        return cell;
    }

    static void shuffle() {
        Cell a = null, b = null;
        for (int i = 1; i < 12; i++) {
            Cell made = join(a, b, i % 3);
            if (i % 5 == 0) made.right = made;
            b = i % 4 == 0 ? null : a;
            a = made;
        }
    }

    static void references() throws InterruptedException {
        System.out.println("weak " + (new WeakReference<>(new Cell()).get() == null));
        System.out.println("soft " + (new SoftReference<>(new Cell()).get() == null));
        ReferenceQueue<Mortal> queue = new ReferenceQueue<>();
        PhantomReference<Mortal> phantom = new PhantomReference<>(new Mortal(), queue);
        Mortal.finalized.acquire();
        System.out.println("finalized");
        Thread.sleep(10); // the finalizer's thread lets go of it
        System.out.println("phantom " + (queue.remove() == phantom));
    }

    static WeakReference<Cell> ring() {
        Cell cell = new Cell();
        cell.left = cell;
        return new WeakReference<>(cell);
    }

    static WeakReference<Object> mapWithView() {
        Map<Object, Object> map = new HashMap<>();
        map.keySet();
        return new WeakReference<>(map);
    }

    static String fate(Reference<?> reference) {
        return reference.get() == null ? "freed" : "kept";
    }

    static void cycles() {
        Reference<?> own = ring(), library = mapWithView();
        System.gc();
        System.out.println("own " + fate(own) + ", the JDK's " + fate(library));
        for (int i = 0; i < 4000; i++) ring();
        System.out.println("own " + fate(own));
    }

    static void threads() throws InterruptedException {
        Semaphore made = new Semaphore(0), seen = new Semaphore(0);
        Reference<?>[] weak = new Reference<?>[1];
        Thread thread = new Thread(() -> {
            Cell cell = new Cell();
            weak[0] = new WeakReference<>(cell);
            made.release();
            seen.acquireUninterruptibly();
        });
        thread.start();
        for (int i = 0; i < 8; i++) new Cell(); // under --gc-stress, the counts are checked before that thread has run
        made.acquire();
        System.out.println("held " + (weak[0].get() != null));
        seen.release();
        thread.join();
        System.out.println("held " + (weak[0].get() != null));
    }

    static void churn() {
        long before = Runtime.getRuntime().totalMemory();
        byte[][] kept = new byte[30][];
        for (int i = 0; i < 600; i++) kept[i * 7 % kept.length] = new byte[50_000 + i % 11 * 8000];
        System.out.println("grown " + (Runtime.getRuntime().totalMemory() > before));
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "shuffle" -> shuffle();
            case "references" -> references();
            case "cycles" -> cycles();
            case "threads" -> threads();
            default -> churn();
        }
    }
}
