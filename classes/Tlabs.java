// Each thread allocates in a piece of
// Eden of its own, a TLAB, and takes a
// new one when that is used up.
public class Tlabs extends Thread {
    Tlabs() {
        super("worker");
    }

    public void run() {
        for (int i = 0; i < 5; i++) {
            long[] data = new long[1000];
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        System.gc(); // empties Eden
        Thread worker = new Tlabs();
        worker.start();
        worker.join();
        int[] next = new int[4]; // main's TLAB
    }
}
