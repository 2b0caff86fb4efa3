// Reads mark words as tools for object layout do, and lists the packages once a proxy has a module of its own.
import java.lang.reflect.*;
import java.util.Arrays;
import sun.misc.Unsafe;

public class Headers {
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long withoutAge = ~0x78L;

        Object object = new Object();
        System.out.println((unsafe.getLong(object, 0L) & withoutAge) + " " + unsafe.getInt(object, 4L));
        long hash = object.hashCode();
        int shift = Runtime.version().feature() >= 25 ? 11 : 8;
        System.out.println(unsafe.getLong(object, 0L) >>> shift == hash);
        Object lock = new Object();
        synchronized (lock) {
            System.out.println(unsafe.getByte(lock, 0L) & 3);
        }
        System.out.println(unsafe.getByte(lock, 0L) & 3);
        Thread rival = new Thread(() -> { synchronized (lock) {} });
        synchronized (lock) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            System.out.println(unsafe.getByte(lock, 0L) & 3);
        }

        Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        System.out.println(Arrays.asList(Package.getPackages()).contains(String.class.getPackage()));
    }
}
