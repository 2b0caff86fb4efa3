// Damages a class file at random, and loads each result. Arguments: what to damage, a seed, and how many times.
// With "code" only instructions are damaged, and it prints what linking says. With "old" the same is done to a class
// file too old for stack maps. With "file" anything is damaged, and whatever loads is run as well.
import java.io.*;
import java.lang.reflect.Method;
import java.util.*;

public class Mutants {
    public static class Victim extends ArrayList<String> implements Runnable {
        static final long LIMIT = 1L << 40;
        static final String TITLE = "victim";
        double[] weights = {1.5, 2};
        Victim next;

        public Victim() { super(3); }

        static long mix(int a, long b, Object c) {
            switch (a) {
                case 1: return b << a;
                case 2: b -= c instanceof String text ? text.length() : 0;
                case 900: return (long) (b * 0.5f);
                default: return c == null ? LIMIT : ((int[]) c)[0];
            }
        }

        @Override
        public void run() {
            List<String> list = size() > 0 ? new LinkedList<>() : this;
            try {
                synchronized (this) {
                    next = new Victim();
                    next.weights[1] += mix(2, 7, TITLE) + mix(0, 0, new int[] {4});
                    list.add(new StringBuilder(TITLE).append(modCount).toString());
                }
                Object[][] grid = new String[2][1];
                grid[1][0] = list.get(grid.length - 2);
                System.gc();
            } catch (IllegalStateException | ClassCastException e) {
                next = null;
            } finally {
                weights = weights.clone();
            }
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static int number(byte[] file, int at, int size) {
        return new java.math.BigInteger(1, file, at, size).intValue();
    }

    /** The positions of all instructions' bytes. A Code attribute is known by its name's index and its lengths. */
    static List<Integer> codePositions(byte[] file, int codeName) {
        List<Integer> positions = new ArrayList<>();
        for (int at = 0; at + 14 < file.length; at++) {
            int length = number(file, at + 2, 4), codeLength = number(file, at + 10, 4);
            if (number(file, at, 2) != codeName || codeLength <= 0 || codeLength + 12 > length || length > file.length) continue;
            for (int i = 0; i < codeLength; i++) positions.add(at + 14 + i);
        }
        return positions;
    }

    static int indexOfCode(byte[] file) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file, 10, file.length));
        for (int index = 1; ; index++) {
            int tag = in.readByte();
            if (tag == 1 && in.readUTF().equals("Code")) return index;
            if (tag != 1) in.skipBytes(tag == 5 || tag == 6 ? 8 : tag == 7 || tag == 8 ? 2 : 4);
            if (tag == 5 || tag == 6) index++;
        }
    }

    static String attempt(byte[] bytes, boolean runs) throws InterruptedException {
        try {
            Class<?> mutant = new Loader().define(bytes);
            Method[] methods = mutant.getDeclaredMethods();
            if (!runs) return "linked " + methods.length;
            Thread thread = new Thread((Runnable) mutant.getConstructor().newInstance());
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((t, e) -> e.toString());
            thread.start();
            thread.join(1);
            return "ran";
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] original = Mutants.class.getResourceAsStream("Mutants$Victim.class").readAllBytes();
        if (args[0].equals("old")) original[7] = 49;
        boolean anywhere = args[0].equals("file");
        List<Integer> positions = codePositions(original, indexOfCode(original));
        Random random = new Random(Long.parseLong(args[1]));
        for (int count = Integer.parseInt(args[2]); count > 0; count--) {
            byte[] bytes = original.clone();
            int at = anywhere ? random.nextInt(bytes.length) : positions.get(random.nextInt(positions.size()));
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt(202) : bytes[at] + random.nextInt(5) - 2);
            System.out.println(at + " " + (bytes[at] & 0xFF) + " " + attempt(bytes, anywhere));
        }
    }
}
