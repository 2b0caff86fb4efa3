// Checks that two loaders cannot pass each other different classes of the same name, and that module exports hold.
import java.io.IOException;

public class LoaderConstraints {
    public static class Parcel { public int weight = 7; }

    public static class Depot {
        public static Parcel fetch() { return new Parcel(); }
        public Parcel keep(Parcel parcel) { return parcel; }
    }

    public static class UsesOwnFirst implements Runnable {
        public void run() { System.out.println(new Parcel().weight + Depot.fetch().weight); }
    }

    public static class UsesOwnLater implements Runnable {
        public void run() { System.out.println(Depot.fetch().weight); }
    }

    public static class Overrides extends Depot implements Runnable {
        @Override public Parcel keep(Parcel parcel) { return parcel; }
        public void run() { System.out.println(keep(new Parcel()).weight); }
    }

    /** Defines the named classes itself, and leaves the rest to its parent. */
    static class Selfish extends ClassLoader {
        final java.util.Set<String> own;

        Selfish(String... own) { this.own = java.util.Set.of(own); }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name)) return super.loadClass(name, resolve);
            try {
                byte[] bytes = getResourceAsStream(name + ".class").readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Depot.fetch();
        for (String user : new String[] {"UsesOwnFirst", "UsesOwnLater", "Overrides"}) {
            String name = "LoaderConstraints$" + user;
            for (Selfish loader : new Selfish[] {new Selfish(name), new Selfish(name, "LoaderConstraints$Parcel")}) {
                try {
                    ((Runnable) loader.loadClass(name).getConstructor().newInstance()).run();
                } catch (LinkageError e) {
                    System.out.println(user + ": " + e.toString().replaceAll("@[0-9a-f]+", "@"));
                }
            }
        }
    }
}
