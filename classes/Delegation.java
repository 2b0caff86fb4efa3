// By default a loader asks its parent before
// it looks itself. Its classes die with it.
// Best seen in the Classes view (key 4).
import java.io.IOException;
import java.io.InputStream;

public class Delegation {
    public static void main(String[] args)
            throws Exception {
        new Plugin(); // app loader's Plugin

        ClassLoader loader = new Sandbox();
        Class<?> twin =
            Class.forName("Plugin", true, loader);
        // Same name, yet another class.
        System.out.println(twin == Plugin.class);

        loader = null;
        twin = null;
        System.gc(); // unloads the Sandbox
    }
}

class Plugin {
    static int version = 1;
}

class Sandbox extends ClassLoader {
    Sandbox() {
        // This parent does not see Plugin.
        super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name)
            throws ClassNotFoundException {
        String file = name + ".class";
        try (InputStream in =
                getSystemResourceAsStream(file)) {
            byte[] b = in.readAllBytes();
            return defineClass(name, b, 0, b.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name);
        }
    }
}
