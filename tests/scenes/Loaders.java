import java.io.InputStream;

/** More loaders than fit, side by side and in a chain, and objects that are hard to lay out. */
public class Loaders {
    static class OwnFirst extends ClassLoader {
        OwnFirst(ClassLoader parent) {
            super(parent);
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static class Guest implements Comparable<Guest>, Cloneable {
        static final long 一个名字很长很长很长很长很长的常量 = Long.MIN_VALUE;
        static String aStaticFieldWithANameThatGoesOnAndOn = "and a value that goes on and on as well";
        byte flag = -1;
        double weight = 1.5;

        public int compareTo(Guest other) {
            return 0;
        }

        final synchronized void locked() {
            flag++;
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = Loaders.class.getResourceAsStream("Loaders$Guest.class")) {
            bytes = in.readAllBytes();
        }
        ClassLoader last = Loaders.class.getClassLoader();
        Class<?>[] kept = new Class<?>[14];
        for (int i = 0; i < kept.length; i++) {
            OwnFirst loader = new OwnFirst(last);
            if (i % 3 != 0) kept[i] = loader.define(bytes);
            if (i % 2 == 0) last = loader;
        }
        try {
            last.loadClass("no.such.Class");
        } catch (ClassNotFoundException expected) {
            kept = null;
        }
        last = null;
        System.gc();

        Guest guest = new Guest();
        Comparable<Guest> comparable = guest;
        comparable.compareTo(guest);
        guest.hashCode();
        guest.locked();
        short[] many = new short[1001];
        many[500] = 258;
    }
}
