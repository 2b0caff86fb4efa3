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
        Runnable job = Race::add;
        var ann = new Thread(job, "Ann");
        var bob = new Thread(job, "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        System.out.println(count);
    }
}
