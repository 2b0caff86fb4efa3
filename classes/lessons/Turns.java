// Two threads run the same method.
public class Turns {
    static void count() {
        int sum = 0;
        for (int i = 0; i < 6000; i++)
            sum += i;
    }

    public static void main(String[] args)
            throws InterruptedException {
        var ann = new Thread(Turns::count, "Ann");
        var bob = new Thread(Turns::count, "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
    }
}
