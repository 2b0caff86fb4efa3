import java.util.concurrent.CountDownLatch;

/** What each worker has done before countDown() is seen after await(). */
public class Latch {
    static final CountDownLatch done = new CountDownLatch(2);
    static int a, b;

    static void first() {
        a = 1;
        done.countDown();
    }

    static void second() {
        b = 2;
        done.countDown();
    }

    public static void main(String[] args) throws Exception {
        new Thread(Latch::first).start();
        new Thread(Latch::second).start();
        done.await();
        System.out.println(a + b);
    }
}
