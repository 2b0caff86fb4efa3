// Recursions in which each level passes through the VM's C code. Run with -Dsun.reflect.inflationThreshold=2147483647.
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;

public class ThroughNatives {
    static int depth;

    public static void reflect(Method self) throws Exception {
        depth++;
        self.invoke(null, self);
    }

    public static class Constructed {
        public Constructed() throws Exception {
            depth++;
            Constructed.class.getConstructor().newInstance();
        }
    }

    static void walk() {
        depth++;
        StackWalker.getInstance().walk(frames -> {
            walk();
            return null;
        });
    }

    public static class Base {}

    public static class Derived extends Base {}

    /** Linking it has the verifier load classes. */
    public static class Verified {
        static Base widen(Derived derived) { return derived; }
    }

    /** It is asked for a class in the middle of loading or linking another, and then starts over with a new loader. */
    static class Loader extends ClassLoader {
        final String first;

        Loader(String first) { this.first = first; }

        void start() throws ClassNotFoundException {
            depth++;
            Class.forName(first, true, this);
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.")) return super.loadClass(name, resolve);
            if (!name.equals(first)) new Loader(first).start();
            try (InputStream in = ThroughNatives.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    interface Action { void run() throws Exception; }

    static void overflow(String name, Action action) {
        depth = 0;
        try {
            action.run();
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            System.out.println(name + " " + thrown + " " + depth);
        }
    }

    public static void main(String[] args) throws Exception {
        Method method = ThroughNatives.class.getMethod("reflect", Method.class);
        overflow("method", () -> reflect(method));
        overflow("constructor", Constructed::new);
        overflow("walker", ThroughNatives::walk);
        overflow("superclass", () -> new Loader("ThroughNatives$Derived").start());
        overflow("verifier", () -> new Loader("ThroughNatives$Verified").start());
    }
}
