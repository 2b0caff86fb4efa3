import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** Leaves a thread waiting in each way, and two pairs in deadlocks. */
public class Waits {
    static final Object left = new Object(), right = new int[1], bell = new Waits();
    static final ReentrantLock first = new ReentrantLock(), second = new ReentrantLock();
    static final AtomicInteger holders = new AtomicInteger();

    static void meet() {
        holders.incrementAndGet();
        while (holders.get() < 4) Thread.yield();
    }

    static void enter(Object one, Object other) {
        synchronized (one) {
            meet();
            synchronized (other) {
                meet();
            }
        }
    }

    static void lock(ReentrantLock one, ReentrantLock other) {
        one.lock();
        meet();
        other.lock();
    }

    static synchronized void listen() throws InterruptedException {
        synchronized (bell) {
            bell.wait();
        }
    }

    static void ring() throws InterruptedException {
        synchronized (bell) {
            bell.notify();
            Thread.sleep(1_000_000);
        }
    }

    interface Job {
        void run() throws InterruptedException;
    }

    static class Worker extends Thread {
        final Job job;

        Worker(String name, Job job) {
            super(name);
            this.job = job;
            setDaemon(name.equals("ringer"));
            setPriority(name.length());
        }

        public void run() {
            try {
                job.run();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void start(Worker... workers) {
        for (Worker worker : workers) worker.start();
        for (Worker worker : workers) while (worker.getState() == Thread.State.RUNNABLE) Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        start(new Worker("a", () -> enter(left, right)), new Worker("b", () -> enter(right, left)),
              new Worker("c", () -> lock(first, second)), new Worker("d", () -> lock(second, first)));
        start(new Worker("listener", Waits::listen));
        start(new Worker("late", Waits::listen));
        start(new Worker("ringer", Waits::ring));
        start(new Worker("joiner", () -> Thread.currentThread().join(1_000_000)));
        System.gc();
        System.out.println("ready");
    }
}
