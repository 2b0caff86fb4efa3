// One kind of statement, and four
// instructions to push its number.
public class Constants {
    public static void main(String[] args) {
        int tiny = 5;
        int small = 6;
        int negative = -128;
        int medium = 128;
        int large = 32768;
        sum();
    }

    static int sum() {
        return 100 + 98;
    }
}
