/** Long enough for a few keyframes: first alone, then with a second thread, and with one failure on the way. */
public class Sprint {
    static int count;
    static long[] last;

    static void work(String name, int rounds) {
        for (int i = 0; i < rounds; i++) {
            if (i % 20 == 0) last = new long[] {i, count};
            if (i % 900 == 0) System.out.println(name);
            count += Integer.hashCode(i) * 31;
        }
    }

    public static void main(String[] args) throws Exception {
        work("alone", 9000);
        Thread helper = new Thread(() -> work("helper", 6000));
        helper.start();
        work("main", 6000);
        helper.join();
        try {
            last = new long[1 << 20];
        } catch (OutOfMemoryError e) {
            work("again", 14000);
        }
    }
}
