// Nothing makes the worker see the flag.
// In the Threads view (key 5), step to
// its read and pick true (key N); or
// make the field volatile.
public class StopFlag {
    static boolean stop;

    static void work() {
        while (!stop) {
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        Thread worker = new Thread(
            StopFlag::work, "worker");
        worker.setDaemon(true);
        worker.start();
        stop = true;
        worker.join(1);
        System.out.println(worker.isAlive()
            ? "still running" : "stopped");
    }
}
