/** Free memory falls by a whole TLAB at a time, and that keeps the size which the flags give it. */
public class TlabFlags {
    static Object kept;

    public static void main(String[] args) {
        Runtime runtime = Runtime.getRuntime();
        for (int round = 0; round < 2; round++) {
            System.gc();
            kept = new byte[1000];
            long before = runtime.freeMemory();
            while (runtime.freeMemory() == before) kept = new byte[1000];
            System.out.println(Math.round((before - runtime.freeMemory()) / 262144.0) + " quarters of a megabyte");
        }
    }
}
