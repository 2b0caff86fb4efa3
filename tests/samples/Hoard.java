import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Keeps its sessions for ever. With a file's name it dumps the heap there, and otherwise it fills the heap. */
public class Hoard {
    static class Session {
        final String user;
        final byte[] buffer = new byte[4000];
        long serial = -5_000_000_000L;

        Session(String user) {
            this.user = user;
        }
    }

    static class Dropped {}

    static final List<Session> sessions = new ArrayList<>();
    static WeakReference<Session> latest;

    static void logIn() {
        Session session = new Session("用户");
        sessions.add(session);
        latest = new WeakReference<>(session);
    }

    static void dump(String path) {
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(path, true);
            System.out.println("dumped");
        } catch (IOException | IllegalArgumentException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 500; i++) logIn();
        double[] local = {1.5, 2.5, 3.5};
        new Dropped();
        for (String path : args) dump(path);
        for (int round = 0; args.length == 0 && round < 2; round++) {
            try {
                while (true) logIn();
            } catch (OutOfMemoryError e) {
                sessions.clear();
            }
        }
        System.out.println(local.length);
    }
}
