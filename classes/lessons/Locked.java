// The race, mended with a lock.
public class Locked {
    static final Object lock = new Object();
    static int count;

    static void add() {
        synchronized (lock) {
            count++;
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        var ann = new Thread(Locked::add, "Ann");
        var bob = new Thread(Locked::add, "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        System.out.println(count);
    }
}
