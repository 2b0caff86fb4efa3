// Checks what natives do with arguments at the edge: reflection, Unsafe, class definition and zlib.
import java.lang.reflect.*;
import java.util.*;
import java.util.zip.*;
import sun.misc.Unsafe;

public class NativeCorners {
    interface Action { Object run() throws Throwable; }

    static void attempt(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.toString().replaceAll("@[0-9a-f]+", "@"));
        }
    }

    static class Definer extends ClassLoader {
        Class<?> define(String name, byte[] bytes, int length) { return defineClass(name, bytes, 0, length); }
        void sign(Class<?> type, Object... signers) { setSigners(type, signers); }
    }

    static class Small {}

    static int shared;
    int own;

    static void arrays() {
        attempt(() -> Array.getInt(new Integer[] {1}, 5));
        attempt(() -> { Array.setInt(new Object[1], 0, 1); return null; });
        attempt(() -> { Array.set(new int[1], 5, null); return null; });
        attempt(() -> { Array.set(new int[1], 0, "1"); return null; });
        attempt(() -> Array.newInstance(void.class, -1));
        attempt(() -> Array.newInstance(void.class, 1, -2));
        attempt(() -> Array.newInstance(int.class, new int[0]));
        attempt(() -> Array.newInstance(int.class, new int[256]));
    }

    static void classes() throws Exception {
        for (String name : new String[] {"java.lang.String[]", "java/lang/String", "a..b", "", "[La.b", "[La.B;", "[V"})
            attempt(() -> Class.forName(name));
        byte[] bytes = NativeCorners.class.getResourceAsStream("NativeCorners$Small.class").readAllBytes();
        String name = "NativeCorners$Small";
        Definer definer = new Definer();
        attempt(() -> definer.define(name, bytes, 20));
        attempt(() -> definer.define(name, new byte[4], 5));
        attempt(() -> definer.define(name, "package a.b;".getBytes(), 12));
        attempt(() -> definer.define(null, "package a.b;".getBytes(), 12));
        attempt(() -> definer.define(name, Arrays.copyOf(bytes, bytes.length + 1), bytes.length + 1));
        attempt(() -> definer.define("Other", bytes, bytes.length));
        Class<?> small = definer.define(name, bytes, bytes.length);
        attempt(() -> definer.define(name, bytes, bytes.length));
        attempt(() -> small.getDeclaringClass());
        definer.sign(small, "signer");
        small.getSigners()[0] = "forger";
        definer.sign(int[].class, "signer");
        System.out.println(Arrays.toString(small.getSigners()) + " " + int[].class.getSigners());
        attempt(() -> System.mapLibraryName("x".repeat(241)));
    }

    static void unsafe() throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        attempt(() -> unsafe.objectFieldOffset(NativeCorners.class.getDeclaredField("shared")));
        attempt(() -> unsafe.staticFieldOffset(NativeCorners.class.getDeclaredField("own")));
        attempt(() -> unsafe.staticFieldBase(NativeCorners.class.getDeclaredField("own")));
        attempt(() -> unsafe.arrayIndexScale(String.class));
        for (Class<?> type : List.of(Class.class, int.class, int[].class, List.class)) attempt(() -> unsafe.allocateInstance(type));
    }

    static void damagedStream() {
        Deflater deflater = new Deflater();
        deflater.setInput("to be or not to be".getBytes());
        deflater.finish();
        byte[] packed = new byte[100];
        int length = deflater.deflate(packed);
        packed[length - 1]++;
        Inflater inflater = new Inflater();
        inflater.setInput(packed, 0, length);
        attempt(() -> inflater.inflate(new byte[100]));
        System.out.println(inflater.getBytesRead() + " read, " + inflater.getBytesWritten() + " written");
    }

    public static void main(String[] args) throws Exception {
        arrays();
        classes();
        unsafe();
        damagedStream();
    }
}
