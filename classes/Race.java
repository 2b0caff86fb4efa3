// count++ is a read, an add and a write.
// In the Threads view (key 5), pick Bob
// (key N) between Ann's read and her
// write: one update is lost.
public class Race {
    static int count;

    static void add() {
        count++;
    }

    public static void main(String[] args)
            throws InterruptedException {
        Thread ann =
            new Thread(Race::add, "Ann");
        Thread bob =
            new Thread(Race::add, "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        System.out.println(count);
    }
}
