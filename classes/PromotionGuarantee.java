// A young collection is called off if
// Old has less room than is usually
// promoted. A full one runs instead.
public class PromotionGuarantee {
    public static void main(String[] args) {
        byte[] latest = null;
        for (int i = 0; i < 6; i++) {
            // The one before is still alive
            // here, so it is promoted.
            latest = new byte[600];
        }
    }
}
