// Tries what jvmscope leaves out or guards against, and prints each exception.
import java.lang.reflect.Field;
import java.net.*;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

public class OutOfBounds {
    int number = 5;
    Object reference = "text";

    static void attempt(String title, Callable<Object> action) {
        try {
            System.out.println(title + ": " + action.call());
        } catch (Throwable e) {
            System.out.println(title + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        OutOfBounds object = new OutOfBounds();
        long block = unsafe.allocateMemory(16), freed = unsafe.allocateMemory(16);
        unsafe.freeMemory(freed);
        attempt("sound field", () -> unsafe.getAndAddInt(object, 12, 1) + " " + unsafe.getObject(object, 16L));
        attempt("sound block", () -> { unsafe.putLong(block + 8, 9); return unsafe.getLong(block + 8); });
        attempt("wild null", () -> unsafe.getInt(0L));
        attempt("wild past block", () -> unsafe.getLong(block + 9));
        attempt("wild freed", () -> unsafe.getByte(freed));
        attempt("wild past object", () -> unsafe.getInt(object, 1L << 40));
        attempt("wild before object", () -> unsafe.getInt(object, -8L));
        attempt("wild header", () -> unsafe.getAndSetInt(object, 8L, 0));
        attempt("wild length", () -> unsafe.getAndSetInt(new int[1], 12L, 99));
        attempt("wild int over reference", () -> unsafe.getAndSetInt(object, 16L, 77));
        attempt("wild int as reference", () -> unsafe.getObject(object, 12L));
        attempt("wild fill", () -> { unsafe.setMemory(new byte[8], 16, 1 << 20, (byte) 1); return "done"; });
        attempt("wild copy", () -> { unsafe.copyMemory(null, block, new byte[64], 16, 64); return "done"; });

        attempt("socket", () -> new Socket().getReceiveBufferSize());
        attempt("process", () -> new ProcessBuilder("true").start());
        attempt("window", () -> new java.awt.Frame());
        attempt("watch", () -> java.nio.file.FileSystems.getDefault().newWatchService());
        attempt("library", () -> { System.load(System.getProperty("java.home") + "/lib/libjava.so"); return "loaded"; });
    }
}
