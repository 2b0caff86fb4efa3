// Nothing was promoted so far, so the
// young collection looks safe. But Old
// is full of garbage, and a survivor
// fits nowhere. A full one must follow.
public class PromotionFailure {
    public static void main(String[] args) {
        byte[] filler = new byte[1800];
        filler = null;
        byte[] small = new byte[40];
        byte[] stranded = new byte[600];
        byte[] trigger = new byte[400];
    }
}
