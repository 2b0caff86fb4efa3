/** Two threads compute in their frames, and now and then on what they share. */
public class Tug {
    static int total;
    static final int[] cells = new int[8];

    static void pull() {
        for (int i = 0; i < 2000; i++) {
            int amount = i * 3 + 1;
            total += amount + cells[i & 7];
            cells[amount & 7] = i;
        }
    }

    public static void main(String[] args) {
        new Thread(Tug::pull).start();
        pull();
    }
}
