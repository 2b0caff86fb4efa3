/** A sleep orders nothing, and a short join may time out. */
public class Sleeping {
    static volatile int x;

    public static void main(String[] args) throws Exception {
        Thread writer = new Thread(() -> x = 1);
        writer.start();
        Thread.sleep(2000);
        int first = x;
        writer.join(10);
        int second = x;
        writer.join(60_000);
        System.out.println(first + " " + second + " " + x);
    }
}
