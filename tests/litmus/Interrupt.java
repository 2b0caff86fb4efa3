/** An interrupt may come before a sleep ends, or too late. */
public class Interrupt {
    static String result;

    static void sleeper() {
        try {
            Thread.sleep(50);
            result = "slept";
        } catch (InterruptedException e) {
            result = "interrupted";
        }
    }

    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(Interrupt::sleeper);
        thread.start();
        thread.interrupt();
        thread.join();
        System.out.println(result);
    }
}
