/** A volatile flag is seen in the end. */
public class VolatileStop {
    static volatile boolean stop;

    static void worker() {
        while (!stop) {}
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(VolatileStop::worker), new Thread(() -> stop = true)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("stopped");
    }
}
