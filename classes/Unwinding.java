// An exception pops frames until it finds
// one with a handler for it.
public class Unwinding {
    static int divide(int a, int b) {
        return a / b; // no handler here
    }

    static int share(int cake, int guests) {
        try {
            return divide(cake, guests);
        } finally { // runs, then rethrows
            System.out.println("tidy up");
        }
    }

    public static void main(String[] args) {
        try {
            share(12, 0);
        } catch (ArithmeticException e) {
            System.out.println("no guests");
        }
    }
}
