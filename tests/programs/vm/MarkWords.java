import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** The lock bits of the mark word, as layout tools read them. */
public class MarkWords {
    static Unsafe unsafe;

    @SuppressWarnings("removal")
    static void show(String when, Object object) {
        long bits = unsafe.getLong(object, 0L);
        System.out.println(when + ": " + (bits >> 1 & 1) + (bits & 1));
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);

        Object plain = new Object();
        synchronized (plain) {
            plain.notifyAll();
            show("locked", plain);
        }
        show("unlocked", plain);

        Object waited = new Object();
        synchronized (waited) {
            waited.wait(1);
            show("after wait", waited);
        }
        show("left after wait", waited);

        Object hashedBefore = new Object(), hashedWithin = new Object();
        hashedBefore.hashCode();
        synchronized (hashedBefore) {
            hashedBefore.hashCode();
            show("hashed before", hashedBefore);
        }
        synchronized (hashedWithin) {
            hashedWithin.hashCode();
            show("hashed while locked", hashedWithin);
        }

        Object contended = new Object();
        Thread rival = new Thread(() -> {
            synchronized (contended) {
                show("in the rival", contended);
            }
        });
        synchronized (contended) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Thread.sleep(50); // HotSpot spins a little before it inflates
            show("contended", contended);
        }
        rival.join();
        System.gc();
        synchronized (contended) {
            show("locked again", contended);
        }
    }
}
