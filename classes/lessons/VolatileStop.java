public class VolatileStop {
    static volatile boolean stop;

    static void work() {
        while (!stop) {
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        Thread worker = new Thread(
            VolatileStop::work, "worker");
        worker.start();
        stop = true;
        worker.join();
        System.out.println("stopped");
    }
}
