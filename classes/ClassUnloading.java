import java.io.IOException;

// Classes go only with their loader. The
// Serial collector needs a full GC for it.
public class ClassUnloading {
    static class Plugin {}

    static class Loader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(
                    null, file, 0, file.length);
        }
    }

    public static void main(String[] args)
            throws IOException {
        byte[] file = ClassLoader
                .getSystemResourceAsStream(
                        "ClassUnloading$Plugin.class")
                .readAllBytes();
        Class<?> plugin =
                new Loader().define(file);
        System.gc(); // the class holds its loader
        plugin = null;
        System.gc(); // both are unloaded
    }
}
