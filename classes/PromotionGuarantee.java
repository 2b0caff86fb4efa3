// If Old has room neither for all that is
// young nor for what is usually promoted,
// a full collection runs instead.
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
