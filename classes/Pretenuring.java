// Objects of PretenureSizeThreshold
// bytes or more, header included, are born
// in Old, unless they fit into a TLAB.
public class Pretenuring {
    public static void main(String[] args) {
        byte[] below = new byte[232]; // 248 B
        byte[] at = new byte[240];    // 256 B
        byte[] above = new byte[600];
    }
}
