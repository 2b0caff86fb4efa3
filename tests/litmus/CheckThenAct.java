/** The field is volatile, and yet it can be null just after the check. */
public class CheckThenAct {
    static volatile String text = "abc";
    static int length = -1;

    static void reader() {
        if (text != null) length = text.length();
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(CheckThenAct::reader), new Thread(() -> text = null)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(length);
    }
}
