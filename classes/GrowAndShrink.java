// The heap starts at -Xms and grows as
// needed. When most of it stays empty,
// full collections give it back in steps.
public class GrowAndShrink {
    public static void main(String[] args) {
        byte[][] kept = new byte[5][];
        for (int i = 0; i < kept.length; i++)
            kept[i] = new byte[2000];
        kept = null;
        for (int i = 0; i < 4; i++)
            System.gc();
    }
}
