/** Each thread writes both fields, in opposite orders. Can both first writes win? */
public class TwoWritesEach {
    static int x, y;

    static void first() {
        x = 1;
        y = 2;
    }

    static void second() {
        y = 1;
        x = 2;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(TwoWritesEach::first), new Thread(TwoWritesEach::second)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(x + " " + y);
    }
}
