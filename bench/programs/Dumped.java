import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** Usage: Dumped SHAPE MEGABYTES FILE. Dumps a heap of small objects, which cost a reader the most. */
public class Dumped {
    record Node(Node next, int value) {}

    static final int BYTES_PER_NODE = 37, BYTES_PER_ENTRY = 158;
    static final Map<Integer, String> map = new HashMap<>();
    static Node list;

    public static void main(String[] args) throws Exception {
        long bytes = Long.parseLong(args[1]) << 20;
        if (args[0].equals("list")) for (int i = 0; i < bytes / BYTES_PER_NODE; i++) list = new Node(list, i);
        else for (int i = 0; i < bytes / BYTES_PER_ENTRY; i++) map.put(i * 0x9e3779b9, Integer.toString(i));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], false);
    }
}
