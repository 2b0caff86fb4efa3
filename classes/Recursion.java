// Every call has a frame of its own, so
// there are five variables n at once.
public class Recursion {
    static int factorial(int n) {
        if (n <= 1) {
            return 1;
        }
        // n waits on the operand stack.
        return n * factorial(n - 1);
    }

    public static void main(String[] args) {
        System.out.println(factorial(5));
    }
}
