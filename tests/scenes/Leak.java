import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A cache that is never emptied, among objects that come and go. */
public class Leak {
    static class Session {
        final String user;
        final byte[] buffer = new byte[200];

        Session(String user) {
            this.user = user;
        }
    }

    static final Map<Integer, Session> sessions = new HashMap<>();

    static int serve(int request) {
        List<int[]> scratch = new ArrayList<>();
        scratch.add(new int[100]);
        sessions.put(request, new Session("user" + request));
        return scratch.size();
    }

    public static void main(String[] args) {
        int served = 0;
        for (int request = 0; request < Integer.parseInt(args[0]); request++) served += serve(request);
        System.out.println(served);
    }
}
