/** Java lets a second plain read of a field return an older value than the first. */
public class Coherence {
    static int x, r1, r2;

    static void reader() {
        r1 = x;
        r2 = x;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> x = 1), new Thread(Coherence::reader)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(r1 + " " + r2);
    }
}
