/** Peterson's lock, which spins, works with volatile fields. */
public class Peterson {
    static volatile boolean wants0, wants1;
    static volatile int turn;
    static int count;

    static void first() {
        wants0 = true;
        turn = 1;
        while (wants1 && turn == 1) Thread.onSpinWait();
        count++;
        wants0 = false;
    }

    static void second() {
        wants1 = true;
        turn = 0;
        while (wants0 && turn == 0) Thread.onSpinWait();
        count++;
        wants1 = false;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(Peterson::first), new Thread(Peterson::second)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(count);
    }
}
