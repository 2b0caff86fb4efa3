// Each young collection makes its
// survivors one year older. At the
// threshold, here 2, they go to Old.
public class Ageing {
    static class Config {}
    static class Session {
        Request latest;
    }
    static class Request {}

    static Config config = new Config();

    public static void main(String[] args) {
        Session session = null;
        for (int i = 0; i < 36; i++) {
            byte[] reply = new byte[80];
            if (i % 12 == 0)
                session = new Session();
            if (i % 3 == 0)
                session.latest = new Request();
        }
    }
}
