// Three loops claim to time cube(). Once
// they are compiled, only one multiplies.
// See the Compiler view (key 7).
public class MicroBenchmark {
    static int cube(int n) {
        return n * n * n;
    }

    static void unused() {
        for (int i = 0; i < 20; i++)
            cube(i);
    }

    static int constant() {
        int sum = 0;
        for (int i = 0; i < 20; i++)
            sum += cube(5);
        return sum;
    }

    static int honest() {
        int sum = 0;
        for (int i = 0; i < 20; i++)
            sum += cube(i);
        return sum;
    }

    public static void main(String[] args) {
        unused();
        System.out.println(constant() + honest());
    }
}
