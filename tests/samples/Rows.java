// Fills 20 MB, and then counts for a while.
public class Rows {
    public static void main(String[] args) {
        long[][] rows = new long[24_000][];
        for (int i = 0; i < rows.length; i++) (rows[i] = new long[100])[i % 100] = i;
        for (int i = 0; i < 100_000; i++) rows[0][0] += i * 0x9E3779B97F4A7C15L;
    }
}
