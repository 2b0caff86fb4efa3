import java.util.Scanner;

public class Counter {
    static int count;

    static void add() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        int[] kept = {1, 2, 3};
        System.gc();
        Thread ann = new Thread(Counter::add, "Ann"), bob = new Thread(Counter::add, "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        if (args.length > 0) System.out.println(args[0] + new Scanner(System.in).nextLine());
    }
}
