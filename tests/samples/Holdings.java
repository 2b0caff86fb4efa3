import java.lang.ref.WeakReference;
import java.util.*;

/** Leaves one object of each kind that the model folds in a static field. */
public class Holdings {
    static Object text = "中文 text".substring(1);
    static Object builder = new StringBuilder("ab").append(1);
    static Object box = 1000L;
    static Object constant = Thread.State.NEW;
    static Object failure = new Error("why");
    static List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
    static Object linked = new LinkedList<>(list);
    static Object pair = List.of(1);
    static Deque<Integer> deque = new ArrayDeque<>(list);
    static Object set = new HashSet<>(list);
    static Object sorted = new TreeSet<>(List.of(3, 1, 2));
    static Map<String, Integer> map = new LinkedHashMap<>();
    static WeakReference<int[]> weak = new WeakReference<>(new int[7]);

    public static void main(String[] args) {
        deque.addFirst(0);
        map.put("b", 2);
        map.put("a", 1);
    }
}
