/** A tree of calls, as large as its argument asks for. */
public class Fibonacci {
    static int calls;

    static int fib(int n) {
        calls++;
        if (n < 2) return n;
        return fib(n - 1) + fib(n - 2);
    }

    public static void main(String[] args) {
        int[] sizes = {4, 25};
        int result = fib(sizes[args.length]);
        calls = result;
    }
}
