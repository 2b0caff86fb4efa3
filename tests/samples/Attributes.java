import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

/** Has every attribute, stack map frame and kind of annotation that javac writes for a class. */
@Attributes.Seen(number = 7, text = "七", kind = ElementType.TYPE, type = String[].class, many = {1, 2}, inner = @Attributes.Kept)
public class Attributes<@Attributes.Typed T extends @Attributes.Typed Comparable<T>> extends @Outer Object {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Seen {
        int number() default 1;
        String text() default "";
        ElementType kind() default ElementType.FIELD;
        Class<?> type() default void.class;
        long[] many() default {};
        Kept inner() default @Kept;
        double real() default 1.5;
    }

    @interface Kept {}

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    @interface Typed {}

    @Target(ElementType.TYPE_USE)
    @interface Hidden {}

    sealed interface Shape permits Square {}

    record Square(@Seen List<String> sides) implements Shape {}

    static final long BIG = -5_000_000_000L;
    static final float HALF = 0.5f;
    static final String NAME = "a \"name\"\n";
    @Deprecated @Kept volatile Map<@Typed String, @Hidden int @Typed []> table;

    <@Typed U extends @Typed Number> @Typed int pick(@Seen int key, @Kept @Typed final U other) throws @Typed Exception {
        @Typed List<String> names = new @Typed ArrayList<>();
        Supplier<Object> maker = @Typed Object::new;
        switch (key) {
            case 1: key += 1000; break;
            case 2: return 0;
            case 3: key = new int[2][3].length;
        }
        switch (key) {
            case -100: return 1;
            case 100_000: names.add("key " + key);
        }
        for (long i = 0, j = 1, k = 2; i < j; i++) key += (int) k;
        try (@Typed Scanner in = new Scanner(new StringBuilder(key > 0 ? "a" : "b").toString())) {
            return maker.get() instanceof @Typed String ? ((@Typed Integer) other).intValue() : new Object() { int n = 1; }.n;
        } catch (@Typed RuntimeException failure) {
            return Collections.<@Typed String>emptyList().size();
        }
    }
}

@Target(ElementType.TYPE_USE)
@interface Outer {}
