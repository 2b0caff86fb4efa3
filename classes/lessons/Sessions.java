public class Sessions {
    public static void main(String[] args) {
        byte[][] sessions = new byte[256][];
        int random = 1;
        for (int i = 0; i < 5000; i++) {
            byte[] reply = new byte[80];
            if (i % 4 == 0) {
                random = random * 1103515245 + 12345;
                sessions[random >>> 24] = new byte[64];
            }
        }
    }
}
