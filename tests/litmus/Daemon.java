/** The VM does not wait for a daemon. */
public class Daemon {
    static void work() {
        System.out.println("one");
        System.out.println("two");
    }

    public static void main(String[] args) throws Exception {
        Thread daemon = new Thread(Daemon::work);
        daemon.setDaemon(true);
        daemon.start();
    }
}
