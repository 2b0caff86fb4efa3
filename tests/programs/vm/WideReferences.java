import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import sun.misc.Unsafe;

/** Without compressed references, each takes eight bytes in a field, a static field and an array. */
@SuppressWarnings({"deprecation", "removal"})
public class WideReferences {
    static class Base { byte small; Object first; }
    static class Mixed extends Base { int number; String second; long wide; short narrow; Object third; }
    static Object one;
    static int count;
    static Object[] kept = new Object[3000];

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (Class<?> type : List.of(Base.class, Mixed.class, ArrayList.class, String.class))
            for (Field each : type.getDeclaredFields())
                if (!java.lang.reflect.Modifier.isStatic(each.getModifiers()))
                    System.out.println(each.getName() + " " + unsafe.objectFieldOffset(each));
        long start = unsafe.staticFieldOffset(WideReferences.class.getDeclaredField("one"));
        for (String name : List.of("kept", "count"))
            System.out.println(name + " " + (unsafe.staticFieldOffset(WideReferences.class.getDeclaredField(name)) - start));
        System.out.println(unsafe.arrayBaseOffset(Object[].class) + " " + unsafe.arrayIndexScale(Object[].class));

        // An old array keeps young objects alive through its cards.
        System.gc();
        Map<Integer, Object> map = new ConcurrentHashMap<>();
        for (int i = 0; i < kept.length; i++) {
            kept[i] = new int[] {i};
            one = new byte[2000];
            if (i % 10 == 0) map.put(i, kept[i]);
        }
        System.arraycopy(kept, 0, kept, 1, 50);
        long sum = 0;
        for (Object item : kept.clone()) sum += ((int[]) item)[0];
        System.out.println(sum + " " + ((int[]) map.get(2990))[0] + " " + (unsafe.getObject(kept, 16L + 8 * 70) == kept[70]));
    }
}
