import java.lang.ref.WeakReference;

// A tree of a million nodes lives through a young collection, and then through a full one that moves it.
public class MillionLive {
    final MillionLive left, right;

    MillionLive(int size) {
        left = size > 1 ? new MillionLive(size / 2) : null;
        right = size > 2 ? new MillionLive((size - 1) / 2) : null;
    }

    static Object tree, garbage;

    public static void main(String[] args) {
        tree = new MillionLive(1_000_000);
        WeakReference<Object> sentinel = new WeakReference<>(new Object());
        while (sentinel.get() != null) garbage = new byte[100_000];
        System.gc();
    }
}
