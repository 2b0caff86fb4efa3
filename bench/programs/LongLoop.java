/** Twenty million rounds of a tight loop, for a breakpoint on line 6. */
public class LongLoop {
    public static void main(String[] args) {
        int[] counts = new int[4];
        for (int i = 0; i < 20_000_000; i++)
            counts[i & 3]++;
    }
}
