// Objects of PretenureSizeThreshold
// bytes or more are born in Old. The
// header's 16 bytes count.
public class Pretenuring {
    public static void main(String[] args) {
        byte[] below = new byte[232]; // 248 B
        byte[] at = new byte[240];    // 256 B
        byte[] above = new byte[600];
    }
}
