/** Double-checked locking without volatile can hand out an object whose constructor has not been seen. */
public class DoubleChecked {
    static class Helper {
        int value = 42;
    }

    static Helper helper;
    static int r1, r2;

    static Helper get() {
        Helper found = helper;
        if (found != null) return found;
        synchronized (Helper.class) {
            if (helper == null) helper = new Helper();
            return helper;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> r1 = get().value), new Thread(() -> r2 = get().value)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(r1 + " " + r2);
    }
}
