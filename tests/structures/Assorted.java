import java.util.*;
import java.util.concurrent.*;

/** One of each kind of collection, and then each printed as it lists itself. */
public class Assorted {
    enum Side { LEFT, MIDDLE, RIGHT }

    static <T extends Queue<Integer>> T used(T queue) {
        for (int i = 1; i <= 5; i++) {
            if (i > 3) queue.remove();
            queue.add(i);
        }
        return queue;
    }

    static <T extends Map<Integer, Integer>> T filled(T map) {
        for (int i = 1; i <= 3; i++) map.put(i, 10 * i);
        return map;
    }

    public static void main(String[] args) {
        Object[] all = {
            used(new ArrayDeque<>(3)), used(new ArrayBlockingQueue<>(4)), used(new LinkedBlockingQueue<>()),
            used(new LinkedBlockingDeque<>()), used(new ConcurrentLinkedQueue<>()), used(new ConcurrentLinkedDeque<>()),
            used(new PriorityBlockingQueue<>()), new CopyOnWriteArrayList<>(List.of(1, 2)), Set.of(7), Map.of(1, 2),
            filled(new ConcurrentHashMap<>()), new Hashtable<>(Map.of(4, 5)), new EnumMap<>(Map.of(Side.RIGHT, 1)),
            Collections.unmodifiableList(used(new LinkedList<>())), Collections.synchronizedMap(filled(new TreeMap<>())),
            Collections.unmodifiableSet(new HashSet<>(List.of(8, 9))), Set.of(), Map.of(),
        };
        Object set = Set.of(1, 2, 3), map = Map.of(1, 2, 3, 4);
        for (Object each : all) System.out.println(each);
    }
}
