/** A plain flag may stay stale for ever. */
public class StopFlag {
    static boolean stop;

    static void worker() {
        while (!stop) {}
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(StopFlag::worker), new Thread(() -> stop = true)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("stopped");
    }
}
