import java.lang.ref.WeakReference;

// Collections of thousands of steps, young and full, with exceptions between them.
public class Hoard {
    Hoard next;
    Object weak;

    public static void main(String[] args) {
        Hoard list = null;
        for (int i = 0; i < 12_000; i++) {
            Hoard link = new Hoard();
            link.next = list;
            list = link;
            if (i % 10 == 0) link.weak = new WeakReference<>(new int[100]);
            try {
                if (i % 1000 == 0) throw new IllegalStateException();
            } catch (IllegalStateException expected) {
                if (i % 4000 == 0) System.gc();
            }
        }
    }
}
