// A shared arena is closed while another thread reads from it.
import java.lang.foreign.*;

public class SharedArena {
    static volatile boolean hasRead;

    public static void main(String[] args) throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(8);
        Thread reader = new Thread(() -> {
            try {
                while (true) hasRead = segment.get(ValueLayout.JAVA_LONG, 0) == 0;
            } catch (IllegalStateException e) {
                System.out.println(e.getClass());
            }
        });
        reader.start();
        while (!hasRead) Thread.yield();
        arena.close();
        reader.join();
        System.out.println(arena.scope().isAlive());
    }
}
