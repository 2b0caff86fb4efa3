import java.io.IOException;

// A loader that looks for itself first.
public class Selfish extends ClassLoader {
    @Override
    public Class<?> loadClass(String name)
            throws ClassNotFoundException {
        if (!name.equals("Guest"))
            return super.loadClass(name);
        try (var in = getResourceAsStream(
                "Guest.class")) {
            byte[] b = in.readAllBytes();
            return defineClass(
                    name, b, 0, b.length);
        } catch (IOException e) {
            throw new ClassNotFoundException();
        }
    }

    public static void main(String[] args)
            throws ClassNotFoundException {
        var loader = new Selfish();
        loader.loadClass("Guest");
    }
}

class Guest {}
