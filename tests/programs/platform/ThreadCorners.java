// Checks thread states, groups, handlers, dumps, thread locals and the rarer synchronizers.
import java.lang.management.*;
import java.lang.ref.Cleaner;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class ThreadCorners {
    static final InheritableThreadLocal<String> HEIRLOOM = new InheritableThreadLocal<>();
    static volatile boolean released;

    static class Slow {
        static final CountDownLatch STARTED = new CountDownLatch(1);
        static class Value {
            static volatile int number;
            static {
                STARTED.countDown();
                LockSupport.parkNanos(20_000_000);
                number = 42;
            }
        }
    }

    static class Sum extends RecursiveTask<Long> {
        final int from, to;
        Sum(int from, int to) { this.from = from; this.to = to; }

        @Override
        protected Long compute() {
            if (to - from == 1) return (long) from;
            Sum left = new Sum(from, (from + to) / 2);
            left.fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        System.out.println(thread.getName() + " " + state);
    }

    /** One thread holds a monitor and wants a lock, and the other the other way round. */
    static void deadlock() throws InterruptedException {
        Object monitor = new Object();
        Lock lock = new ReentrantLock();
        Phaser holding = new Phaser(2);
        Thread first = new Thread(() -> { synchronized (monitor) { holding.arriveAndAwaitAdvance(); lock.lock(); } }, "first");
        Thread second = new Thread(() -> { lock.lock(); holding.arriveAndAwaitAdvance(); synchronized (monitor) { lock.unlock(); } }, "second");
        for (Thread thread : List.of(first, second)) {
            thread.setDaemon(true);
            thread.start();
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        while (threads.findDeadlockedThreads() == null) Thread.sleep(1);
        long[] ids = threads.findDeadlockedThreads();
        Arrays.sort(ids);
        for (ThreadInfo info : threads.getThreadInfo(ids, 1)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + " " + info.getStackTrace().length);
        }
        System.out.println(threads.findMonitorDeadlockedThreads() + " " + (threads.getCurrentThreadCpuTime() > 0));
    }

    public static void main(String[] args) throws Exception {
        HEIRLOOM.set("ring");
        Object lock = new Object();
        ThreadGroup group = new ThreadGroup("crew") {
            @Override public void uncaughtException(Thread t, Throwable e) { System.out.println(t.getName() + " " + e); }
        };
        Thread worker = new Thread(group, () -> {
            synchronized (lock) {
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    System.out.println(e + " " + Thread.holdsLock(lock) + " " + HEIRLOOM.get());
                }
            }
            while (!released) LockSupport.park(lock);
            throw new IllegalStateException("done");
        }, "worker");
        synchronized (lock) {
            worker.start();
            awaitState(worker, Thread.State.BLOCKED);
        }
        awaitState(worker, Thread.State.WAITING);
        System.out.println(group.activeCount() + " " + Thread.getAllStackTraces().get(worker)[0].isNativeMethod());
        worker.interrupt();
        while (LockSupport.getBlocker(worker) != lock) Thread.yield();
        released = true;
        LockSupport.unpark(worker);
        worker.join();
        try {
            worker.start();
        } catch (IllegalThreadStateException e) {
            System.out.println(worker.getState() + " " + worker.getThreadGroup());
        }

        new Thread(() -> Slow.Value.number++, "initializer").start();
        Slow.STARTED.await();
        System.out.println(Slow.Value.number >= 42);

        LongAdder adder = new LongAdder();
        Phaser phaser = new Phaser(3);
        Exchanger<String> exchanger = new Exchanger<>();
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        List<Future<String>> swaps = new ArrayList<>();
        for (String gift : List.of("tea", "rice")) {
            swaps.add(pool.schedule(() -> { adder.add(phaser.arriveAndAwaitAdvance()); return exchanger.exchange(gift); }, 5, TimeUnit.MILLISECONDS));
        }
        phaser.arriveAndDeregister();
        System.out.println(swaps.get(0).get() + " " + swaps.get(1).get() + " " + adder + " " + new Sum(0, 200).invoke());
        pool.shutdown();
        System.out.println(new CompletableFuture<String>().completeOnTimeout("late", 10, TimeUnit.MILLISECONDS).get());

        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        do System.gc(); while (!cleaned.await(10, TimeUnit.MILLISECONDS));
        System.out.println("cleaned " + pool.awaitTermination(1, TimeUnit.MINUTES));
        deadlock();
    }
}
