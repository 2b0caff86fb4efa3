/** An evacuation runs out of regions. Which regions then become old depends on the order of copying. */
public class Exhausted {
    static Object sink;

    public static void main(String[] args) {
        System.gc();
        byte[][] kept = new byte[1500][];
        for (int i = 0; i < kept.length; i++) kept[i] = new byte[32_752];
        for (int i = 0; i < 1280; i++) sink = new byte[8176];
        kept = null;
        for (int i = 0; i < 7680; i++) sink = new byte[8176];
    }
}
