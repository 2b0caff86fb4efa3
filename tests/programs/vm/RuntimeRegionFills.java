// Checks that the program's objects come to no harm when the JDK's own garbage fills the runtime region.
import java.util.*;

public class RuntimeRegionFills {
    public static void main(String[] args) {
        Map<Class<?>, Object> mixed = new LinkedHashMap<>();
        String name = "java.lang." + "Missing".repeat(9000);
        int misses = 0;
        for (int i = 0; i < 260; i++) {
            try {
                mixed.put(Class.forName(i % 50 == 0 ? "java.util.concurrent.Phaser" : name + i), Integer.valueOf(i % 128));
            } catch (ClassNotFoundException e) {
                misses++;
                mixed.put(e.getClass(), e.getMessage().length());
            }
        }
        System.out.println(misses + " " + mixed + " " + (mixed.get(java.util.concurrent.Phaser.class) == Integer.valueOf(122)));
    }
}
