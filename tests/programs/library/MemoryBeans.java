// Checks the beans of java.lang.management, and mapped and locked files.
import java.lang.management.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

public class MemoryBeans {
    static byte[] kept;

    public static void main(String[] args) throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        kept = new byte[3 << 20];
        memory.gc();
        MemoryUsage heap = memory.getHeapMemoryUsage();
        System.out.println(heap.getInit() + " " + heap.getCommitted() + " " + heap.getMax() + " " + (heap.getUsed() > kept.length));
        System.out.println(memory.getNonHeapMemoryUsage().getUsed() > 0);
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().startsWith("Code")) continue;
            System.out.println(pool.getName() + " " + pool.getType() + " " + pool.getUsage().getMax() + " "
                    + new TreeSet<>(List.of(pool.getMemoryManagerNames())) + " " + (pool.getPeakUsage().getUsed() >= 0));
            if (pool.getName().startsWith("Tenured")) System.out.println(pool.getCollectionUsage().getUsed() > kept.length);
        }
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println(collector.getName() + " " + List.of(collector.getMemoryPoolNames()) + " " + (collector.getCollectionTime() >= 0));
        }
        System.out.println(ManagementFactory.getGarbageCollectorMXBeans().get(1).getCollectionCount() > 0);
        System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Xmn10m"));
        System.out.println(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400);
        System.out.println(ManagementFactory.getThreadMXBean().getThreadCount() > 1 && ProcessHandle.current().pid() > 0);

        try (FileChannel channel = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
                FileLock lock = channel.lock()) {
            MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, 5);
            buffer.put("hello".getBytes());
            buffer.force();
            System.out.println(Files.readString(Path.of("mapped")) + " " + lock.isValid());
        }
        Files.delete(Path.of("mapped"));
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) System.out.println(pool.getName());
    }
}
