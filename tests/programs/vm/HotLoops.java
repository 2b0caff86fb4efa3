// Methods that run long enough to be fused, and then meet what the fused form leaves to the exact one:
// exceptions in the middle of an expression, code that has not been linked, and allocation that collects.
public class HotLoops {
    static final int ROUNDS = 700;
    static final double[] DOUBLES = {0, -0.0, 1.5, -2, Double.NaN, Double.POSITIVE_INFINITY, 1e19};
    static long hash;
    static boolean flag;
    static byte tiny;
    static char letter;
    static short small;
    static Object last;

    int count;
    long total;
    byte bits;
    char mark;
    short half;
    boolean isOdd;
    int[] cells = new int[5];
    HotLoops next;

    interface Shape { int sides(); }

    static class Late { static int value = 41; }

    static void mix(long value) { hash = hash * 31 + value; }

    static int twice(int value) { return 2 * value; }

    static byte narrow(int value) { return (byte) value; }

    static void arithmetic(int i, long big, float f) {
        mix(7 - i + (i - 7) + 7 / (i | 1) + i / -1 + i % 5 + (1 << i) + (i << 33) + (-9 >> i) + (-i >>> 2));
        mix(3L - big + big * 5 + (5 & big) + (big >>> 65) + (1L << i) + big / 3 + 99 % (big | 1) + -big);
        mix((long) (2 / f + f / 2 + 3 % f + f % 3 - f * -f) + (f < 9 ? 1 : 0) + (char) -i + (short) (i * 999));
        mix((big < 5 ? 1 : 0) + (big <= i ? 2 : 0) + (9 > big ? 4 : 0) + (big >= 9 ? 8 : 0) + (big == 0 ? 16 : 0));
    }

    static void comparisons(double a, double b) {
        mix((a < b ? 1 : 0) + (a <= b ? 2 : 0) + (a > b ? 4 : 0) + (a >= b ? 8 : 0) + (a == b ? 16 : 0));
        mix((a < 1.5 ? 1 : 0) + (a <= 1.5 ? 2 : 0) + (a > 1.5 ? 4 : 0) + (!(a >= 1.5) ? 8 : 0));
        mix((long) (1 - a) + (int) (a / b) + (long) (a % 2));
    }

    // An operand that was loaded from a variable keeps its value when the variable changes.
    static void overwritten(int i, long big) {
        int j = i;
        mix(j + (j = i * 3) + j + j++ + ++j + (j += 4) * j);
        mix(big + (big = big * 7) + big++ + big);
        int k = j = twice(i) + 1;
        mix(k - j + (i > 3 ? j : (j = 2)) + j);
    }

    void shuffles(int i, long[] wide) {
        cells[count++ % 5] += i;
        mix(cells[i % 5]++ + (cells[1] = i) + (total += i) + total++ + (wide[i & 1] += i) + wide[0]--);
        mix((bits += i) + (mark -= i) + (half ^= i * 300) + ((isOdd = !isOdd) ? 1 : 0) + narrow(i));
        mix((tiny += i) + (letter -= i) + (small ^= i * 300) + ((flag = !flag) ? 1 : 0));
    }

    static void faults(int i, HotLoops node, Object thing, Object[] things) {
        int kept = i;
        try {
            mix(kept + twice(i) * node.cells[i % 31 == 0 ? 5 : 1] + 100 / (i % 37) + node.next.count);
            kept = twice(i) + 1 + node.cells[i % 41 - 1 >> 31];
            things[0] = thing;
            kept = kept + ((String) thing).length() + new int[i % 43 - 1].length;
            int[] cells = i % 47 == 0 ? null : node.cells;
            for (int k = 0; k < cells.length; k++) kept += k;
        } catch (RuntimeException e) {
            mix(e.getClass().getName().length() + e.getStackTrace()[0].getLineNumber());
        }
        mix(kept);
    }

    static void choices(int i, Shape shape) {
        switch (i % 4) {
            case 0: mix(1);
            case 1: mix(shape.sides()); break;
            case 2: twice(i);
        }
        mix(i + switch (i % 9 * 100) { case 0 -> 5; case 700 -> i; default -> -1; });
        if (i > ROUNDS - 200) mix(i + Late.value);
        last = new Object[] {new long[i % 50], last instanceof Shape ? "" : null};
    }

    public static void main(String[] args) {
        HotLoops node = new HotLoops();
        long[] wide = new long[2];
        Shape[] shapes = {() -> 3, () -> 4, () -> 5};
        for (int i = 0; i < ROUNDS; i++) {
            node.next = i % 23 == 0 ? null : node;
            arithmetic(i, i - 3, i + 0.5f);
            comparisons(DOUBLES[i % 7], DOUBLES[i / 7 % 7]);
            overwritten(i, hash);
            node.shuffles(i, wide);
            faults(i, node, i % 13 == 0 ? node : "text", i % 2 == 0 ? new String[1] : new Object[1]);
            choices(i, shapes[i % 3]);
            if (i % 100 == 99) System.out.println(hash);
        }
    }
}
