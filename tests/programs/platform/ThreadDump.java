// A program dumps its own threads with the locks that they hold, and asks for its process and machine.
import java.lang.management.*;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

public class ThreadDump {
    static class Outer {}
    static class Inner {}
    static class Door {}

    static final Semaphore READY = new Semaphore(0);

    static synchronized void await(Object outer, Door door) throws InterruptedException {
        synchronized (new Inner()) {
            synchronized (door) {
                READY.release();
                while (true) door.wait();
            }
        }
    }

    static void work() {
        Object outer = new Outer();
        new ReentrantLock().tryLock();
        try {
            synchronized (outer) {
                await(outer, new Door());
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void show(ThreadInfo info) {
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + info.getLockInfo().getClassName());
        for (MonitorInfo monitor : info.getLockedMonitors())
            System.out.println("  " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
        for (LockInfo lock : info.getLockedSynchronizers()) System.out.println("  " + lock.getClassName());
    }

    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread worker = new Thread(() -> { lock.lock(); work(); }, "worker");
        worker.setDaemon(true);
        worker.start();
        READY.acquire();
        while (worker.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.gc();

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        for (ThreadInfo info : threads.dumpAllThreads(true, true))
            if (info.getThreadId() == worker.getId()) show(info);
        show(threads.getThreadInfo(new long[] {worker.getId()}, false, false)[0]);
        show(threads.getThreadInfo(new long[] {worker.getId()}, true, true, 1)[0]);
        System.out.println(threads.dumpAllThreads(false, false)[0].getThreadName() + " " + lock.isLocked());

        System.out.println(ManagementFactory.getRuntimeMXBean().getName().startsWith(ProcessHandle.current().pid() + "@"));
        threads.resetPeakThreadCount();
        System.out.println((threads.getPeakThreadCount() > 1) + " " + ManagementFactory.getClassLoadingMXBean().isVerbose());
        var machine = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(machine.getName() + " " + (machine.getAvailableProcessors() > 0) + " " + (machine.getTotalMemorySize() > 0));
    }
}
