import java.lang.ref.*;

// A weak reference is cleared once its
// object is found dead. A soft one in use
// lasts until memory runs out.
public class WeakAndSoft {
    public static void main(String[] args) {
        long heap =
            Runtime.getRuntime().maxMemory();
        int large = (int) (heap * 0.45);
        var weak =
                new WeakReference<>(new byte[8]);
        var soft =
                new SoftReference<>(new byte[large]);
        System.gc();
        System.out.println(weak.get() != null);
        System.out.println(soft.get() != null);
        byte[] needed = new byte[large];
        System.out.println(soft.get() != null);
    }
}
