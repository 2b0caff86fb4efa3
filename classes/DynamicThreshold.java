// When survivors fill more than half of
// their space, the threshold drops to
// the age at which they pass that mark.
public class DynamicThreshold {
    public static void main(String[] args) {
        byte[] first = new byte[140];
        fillEden();
        byte[] second = new byte[140];
        fillEden(); // the threshold drops to 2
        fillEden(); // first is promoted early
    }

    static void fillEden() {
        for (int i = 0; i < 4; i++) {
            byte[] garbage = new byte[240];
        }
    }
}
