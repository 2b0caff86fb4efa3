// Two threads that compute, allocate and share a counter, for some ten seconds.
public class LongRun {
    static int laps;

    static void race() {
        int[][] kept = new int[64][];
        for (int lap = 0; lap < 200_000; lap++) {
            int sum = 0;
            for (int i = 0; i < 2000; i++) sum = sum * 31 + (i ^ lap);
            kept[lap % kept.length] = new int[] {sum, laps};
            laps++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread rival = new Thread(LongRun::race);
        rival.start();
        race();
        rival.join();
    }
}
