/** Eden is more than half of the heap, which G1 dares because it expects little of it to survive. */
public class LargeEden {
    static Object sink;

    public static void main(String[] args) {
        System.gc();
        byte[][] kept = new byte[100][];
        for (int i = 0; i < kept.length; i++) kept[i] = new byte[50_000];
        for (int i = 0; i < 30_000; i++) sink = new byte[4080];
    }
}
