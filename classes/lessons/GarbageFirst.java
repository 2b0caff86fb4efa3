public class GarbageFirst {
    public static void main(String[] args) {
        byte[][] rows = new byte[20][];
        for (int i = 0; i < 20; i++) rows[i] = new byte[48];
        System.gc();
        int dropped = 0b1011_1100_1000_1001_1110;
        for (int i = 0; i < 20; i++) {
            if ((dropped >> i & 1) == 1) rows[i] = null;
        }
        for (int i = 0; i < 70; i++) {
            byte[] scrap = new byte[48];
        }
    }
}
