// The same work, eight times over. In the
// Compiler view (key 7) the counters rise,
// and the loop is compiled while it runs.
public class WarmUp {
    static int sum(int[] numbers) {
        int sum = 0;
        for (int i = 0; i < numbers.length; i++)
            sum += numbers[i];
        return sum;
    }

    public static void main(String[] args) {
        int[] numbers = new int[30];
        for (int i = 0; i < 8; i++) {
            numbers[i] = i;
            numbers[29] = sum(numbers);
        }
        System.out.println(numbers[29]);
    }
}
