// Prints the offset of each field of the classes that its arguments name, and of the smallest array's elements.
import java.lang.reflect.*;
import java.util.*;

public class Offsets {
    public static void main(String[] args) throws ReflectiveOperationException {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        for (String name : args) {
            for (Field field : Class.forName(name).getDeclaredFields()) {
                long offset = Modifier.isStatic(field.getModifiers()) ? unsafe.staticFieldOffset(field) : unsafe.objectFieldOffset(field);
                System.out.println(name + "." + field.getName() + " " + offset);
            }
        }
        System.out.println(unsafe.arrayBaseOffset(byte[].class));
    }
}
