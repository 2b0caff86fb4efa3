public class Edges {
    static final Object key = new Object();
    static int a, b, c;

    static void work() {
        synchronized (key) {
            b = a + 1;
        }
        c = 3;
    }

    public static void main(String[] args)
            throws InterruptedException {
        Thread worker =
            new Thread(Edges::work, "worker");
        a = 1;
        worker.start();
        Thread.sleep(100);
        int got;
        synchronized (key) {
            got = b;
        }
        got = c;
        worker.join();
        got = c;
    }
}
