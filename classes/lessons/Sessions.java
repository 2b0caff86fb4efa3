public class Sessions {
    public static void main(String[] args) {
        byte[][] sessions = new byte[256][];
        int random = 1;
        for (int request = 0; request < 9000; request++) {
            byte[] reply = new byte[80];
            if (request % 4 == 0) {
                random = random * 1103515245 + 12345;
                sessions[random >>> 24] = new byte[64];
            }
        }
    }
}
