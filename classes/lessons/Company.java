// A textbook's experiment. Is a quarter
// of a survivor space enough to be
// promoted early?
public class Company {
    static final int MB = 1 << 20;

    public static void main(String[] args) {
        byte[] small = new byte[MB / 4];
        byte[] first = new byte[4 * MB];
        byte[] second = new byte[4 * MB];
        second = null;
        second = new byte[4 * MB];
    }
}
