/** Never ends, and collects now and then. */
public class Endless {
    static long count;
    static int[] latest;

    public static void main(String[] args) {
        while (true) {
            if (++count % 1000 == 0) {
                latest = new int[] {(int) count, 1, 2, 3};
            }
        }
    }
}
