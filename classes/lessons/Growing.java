public class Growing {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 120; i++) serve();
        for (int i = 0; i < 1500; i++) {
            serve();
            Thread.sleep(1);
        }
    }

    static void serve() {
        byte[] reply = new byte[200];
    }
}
