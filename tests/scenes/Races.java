import java.util.HashMap;
import java.util.Map;

/** One data race of each kind, and a field that has none. */
public class Races {
    static class Box {
        int size = 7;
    }

    static final Object left = new Object(), right = new Object();
    static final int[] cells = new int[3];
    static final Map<String, String> map = new HashMap<>();
    static int count, flag, twoLocks, oneLock, guarded;
    static Box box;

    static void both(Object lock) {
        count++;
        cells[2] = 1;
        synchronized (lock) {
            twoLocks = 1;
        }
        map.put("key" + (lock == left), "value");
    }

    static void first() {
        synchronized (Races.class) {
            guarded++;
        }
        synchronized (left) {
            oneLock = 1;
        }
        flag = 1;
        box = new Box();
        both(left);
    }

    static void second() {
        int seen = oneLock;
        seen = flag;
        seen = box.size;
        both(right);
        synchronized (Races.class) {
            guarded++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread ann = new Thread(Races::first, "Ann"), bob = new Thread(Races::second, "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
    }
}
