/** A loader that passes requests to a sibling, and not to its parent. */
public class Relay extends ClassLoader {
    final ClassLoader sibling = new ClassLoader(null) {};

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        return sibling.loadClass(name);
    }

    public static void main(String[] args) throws ClassNotFoundException {
        new Relay().loadClass("Missing");
    }
}
