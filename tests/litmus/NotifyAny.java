/** notify() may wake either waiter, even the one that came last. */
public class NotifyAny {
    static int waiting;
    static String order = "";

    static synchronized void await() {
        int ticket = ++waiting;
        try {
            NotifyAny.class.wait();
        } catch (InterruptedException e) {
            return;
        }
        order += ticket;
        NotifyAny.class.notify();
    }

    static synchronized boolean wakeOne() {
        if (waiting == 2) NotifyAny.class.notify();
        return waiting == 2;
    }

    static void wake() {
        while (!wakeOne()) Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(NotifyAny::await), new Thread(NotifyAny::await), new Thread(NotifyAny::wake)};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(order);
    }
}
