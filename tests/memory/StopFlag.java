/** Tells a worker to stop through a plain field, and sees whether it does. With an argument, the worker yields. */
public class StopFlag {
    static boolean stop;

    public static void main(String[] args) throws InterruptedException {
        boolean yields = args.length > 0;
        Thread worker = new Thread(() -> {
            while (!stop) {
                if (yields) Thread.yield();
            }
        }, "worker");
        worker.setDaemon(true);
        worker.start();
        Thread.yield();
        stop = true;
        for (int i = 0; i < 10; i++) Thread.yield();
        System.out.println(worker.isAlive() ? "spins" : "stopped");
    }
}
