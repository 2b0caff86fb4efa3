import java.io.IOException;

// Every loader takes metaspace. These
// are all kept, so none can be unloaded,
// and MaxMetaspaceSize is reached.
public class MetaspaceLimit {
    static class Plugin {}

    static class Loader extends ClassLoader {
        Loader previous;

        Loader(Loader previous, byte[] file) {
            this.previous = previous;
            defineClass(null, file, 0, file.length);
        }
    }

    public static void main(String[] args)
            throws IOException {
        byte[] file = ClassLoader
                .getSystemResourceAsStream(
                        "MetaspaceLimit$Plugin.class")
                .readAllBytes();
        Loader latest = null;
        try {
            while (true)
                latest = new Loader(latest, file);
        } catch (OutOfMemoryError e) {
            latest = null;
            System.out.println(e.getMessage());
        }
    }
}
