/** Five philosophers each take the left fork and then the right one, and eat. */
public class Philosophers {
    public static void main(String[] args) throws InterruptedException {
        int count = 5, meals = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Object[] forks = new Object[count];
        int[] eaten = new int[count];
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) forks[i] = new Object();
        for (int i = 0; i < count; i++) {
            int seat = i;
            threads[i] = new Thread(() -> {
                for (int meal = 0; meal < meals; meal++) {
                    synchronized (forks[seat]) {
                        synchronized (forks[(seat + 1) % count]) {
                            eaten[seat]++;
                        }
                    }
                }
            });
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(java.util.Arrays.toString(eaten));
    }
}
