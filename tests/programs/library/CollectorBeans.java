// com.sun.management's view of collections and threads, and the notifications that the memory beans send.
import com.sun.management.*;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class CollectorBeans {
    static byte[] kept;

    static void collections() throws Exception {
        var full = (com.sun.management.GarbageCollectorMXBean) ManagementFactory.getGarbageCollectorMXBeans().get(1);
        var notices = new LinkedBlockingQueue<Notification>();
        NotificationListener listener = (notice, handback) -> notices.add(notice);
        ((NotificationEmitter) full).addNotificationListener(listener, null, null);
        System.gc();
        GcInfo last = full.getLastGcInfo();
        System.out.println(last.getId() <= full.getCollectionCount() && last.getEndTime() >= last.getStartTime());
        System.out.println(last.get("GcThreadCount") + " " + last.getMemoryUsageAfterGc().get("Eden Space").getUsed());
        var info = GarbageCollectionNotificationInfo.from((CompositeData) notices.take().getUserData());
        System.out.println(info.getGcName() + ", " + info.getGcAction() + ", " + info.getGcCause());
        ((NotificationEmitter) full).removeNotificationListener(listener);
    }

    static void thresholds() throws Exception {
        MemoryPoolMXBean old = null;
        for (var pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() != MemoryType.HEAP) continue;
            System.out.println(pool.getName() + " " + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported());
            old = pool;
        }
        var types = new LinkedBlockingQueue<String>();
        var emitter = (NotificationEmitter) ManagementFactory.getMemoryMXBean();
        emitter.addNotificationListener((notice, handback) -> types.add(notice.getType()), null, null);
        long threshold = old.getUsage().getUsed() + (3 << 20);
        old.setUsageThreshold(threshold);
        old.setCollectionUsageThreshold(threshold);
        System.out.println(old.isUsageThresholdExceeded());
        kept = new byte[4 << 20];
        System.gc();
        System.out.println(new TreeSet<>(List.of(types.take(), types.take())) + " " + old.getUsageThresholdCount());
    }

    static void threads() throws Exception {
        var bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = bean.getCurrentThreadAllocatedBytes();
        kept = new byte[100_000];
        System.out.println("allocated " + (bean.getCurrentThreadAllocatedBytes() - before));
        long[] ids = {Thread.currentThread().getId(), 1 << 30};
        System.out.println((bean.getThreadCpuTime(ids)[0] > 0) + " " + bean.getThreadAllocatedBytes(ids)[1]);

        Object lock = new Object();
        Thread late = new Thread(() -> { synchronized (lock) {} });
        synchronized (lock) {
            late.start();
            while (late.getState() != Thread.State.BLOCKED) Thread.yield();
            System.out.println(bean.getThreadInfo(late.getId()).getBlockedTime());
            bean.setThreadContentionMonitoringEnabled(true);
            long waits = bean.getThreadInfo(ids[0]).getWaitedCount();
            Thread.sleep(5);
            ThreadInfo own = bean.getThreadInfo(ids[0]);
            System.out.println((own.getWaitedCount() - waits) + " " + (own.getWaitedTime() >= 4));
            System.out.println(bean.getThreadInfo(late.getId()).getBlockedCount() > 0);
        }
    }

    static void verbosity() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.setVerbose(true);
        boolean wasOn = memory.isVerbose();
        memory.setVerbose(false);
        System.out.println(wasOn + " " + memory.isVerbose());
    }

    public static void main(String[] args) throws Exception {
        collections();
        thresholds();
        threads();
        verbosity();
    }
}
