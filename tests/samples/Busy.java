// One thread spends whole turns inside the JDK, while the other takes steps.
public class Busy {
    public static void main(String[] args) throws InterruptedException {
        int[] numbers = new int[20_000];
        Thread filler = new Thread(() -> java.util.Arrays.fill(numbers, 1), "filler");
        filler.start();
        while (numbers[numbers.length - 1] == 0) Thread.yield();
        filler.join();
    }
}
