// A sleep ends in time beside a thread whose time goes into a native. No machine copies 100 MB in a millisecond.
public class LongNap {
    static volatile long copied;

    public static void main(String[] args) throws Exception {
        Thread busy = new Thread(() -> {
            byte[] a = new byte[1 << 16], b = new byte[1 << 16];
            while (true) {
                System.arraycopy(a, 0, b, 0, a.length);
                copied += a.length;
            }
        });
        busy.setDaemon(true);
        busy.start();
        Thread.sleep(1);
        System.out.println("copied under 100 MB: " + (copied < 100_000_000));
    }
}
