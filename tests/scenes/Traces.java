/** A stack trace that is printed after another throw with the same stack. */
public class Traces {
    static int halve(int number) {
        if (number % 2 == 1) throw new IllegalStateException("odd " + number);
        number /= 2;
        return 1 + halve(number);
    }

    public static void main(String[] args) {
        RuntimeException first = null;
        for (int number : new int[] {12, 20}) {
            try {
                halve(number);
            } catch (IllegalStateException e) {
                if (first == null) first = e;
            }
        }
        first.printStackTrace();
    }
}
