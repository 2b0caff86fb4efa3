import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;

/** A short run with nearly every kind of event, for the sample recordings. */
public class Everything {
    static class Box {
        Object content;
    }

    static long count;

    public static void main(String[] args) throws Exception {
        Box old = new Box();
        WeakReference<Box> weak = new WeakReference<>(new Box());
        ByteBuffer direct = ByteBuffer.allocateDirect(64);
        new ClassLoader() {}.loadClass("java.lang.String");
        System.gc();
        old.content = new Box();
        old.content.hashCode();
        for (int i = 0; i < 12; i++) count += new byte[400].length;

        Thread helper = new Thread(() -> {
            synchronized (old) {
                count++;
            }
        }, "helper");
        helper.start();
        helper.join();
        try {
            count /= args.length;
        } catch (ArithmeticException e) {
            System.out.println("总计 " + count + " " + weak.get() + " " + direct.capacity());
        }
    }
}
