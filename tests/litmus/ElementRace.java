/** A volatile reference to an array does not make its elements volatile. */
public class ElementRace {
    static volatile int[] cells = new int[2];
    static int r1, r2;

    static void first() {
        int[] own = cells;
        own[0] = 1;
        r1 = own[1];
    }

    static void second() {
        int[] own = cells;
        own[1] = 1;
        r2 = own[0];
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(ElementRace::first), new Thread(ElementRace::second)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(r1 + " " + r2);
    }
}
