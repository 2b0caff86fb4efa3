import java.lang.ref.WeakReference;

/** A reader goes on reading a reference that has been overwritten, while collections move and free objects. */
public class Garbage {
    static class Box {
        final int number;

        Box(int number) {
            this.number = number;
        }
    }

    static Box shared = new Box(1), unread = new Box(2);
    static int lastSeen;

    public static void main(String[] args) throws InterruptedException {
        WeakReference<Box> weak = new WeakReference<>(unread);
        Thread reader = new Thread(() -> {
            for (int i = 0; i < 3000; i++) {
                lastSeen = shared.number;
                for (int idle = 0; idle < 10; idle++);
            }
        });
        reader.start();
        Thread.yield();
        unread = null;
        for (int i = 0; i < 40; i++) shared = new Box(new byte[300].length);
        Thread.yield();
        System.gc();
        System.out.println(weak.get() == null ? "freed" : "kept");
        reader.join();
        System.out.println(lastSeen);
    }
}
