import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.*;
import java.util.function.Function;

/** Runs pairs of threads that race, many times, and prints all that the second of each pair has seen. */
public class Racy {
    static class Copyable implements Cloneable {
        Object copy() {
            try {
                return clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static class Box extends Copyable {
        final int fixed;
        final int[] behind;
        int plain;

        Box(Shared leakTo) {
            fixed = 7;
            behind = new int[2];
            behind[0] = plain = 7;
            if (leakTo != null) leakTo.leaked = this;
        }
    }

    static class Shared extends Copyable {
        int data, flag, twice, x, y, opaque, copied, locked;
        Box box, leaked;
        final int[] elements = new int[1];
        final List<String> list = new ArrayList<>();
        final StringBuilder text = new StringBuilder();
        volatile int unrelated;
    }

    static final VarHandle OPAQUE;
    static int rounds;

    static {
        try {
            OPAQUE = MethodHandles.lookup().findVarHandle(Shared.class, "opaque", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Outlasts a turn without touching memory, so that the other thread runs before this one ends. */
    static void linger() {
        for (int i = 0; i < 8000; i++);
    }

    /** Runs the reader after the writer, which stays alive meanwhile. Nothing orders the two. */
    static void race(String name, Function<Shared, Integer> writer, Function<Shared, int[]> reader) throws Exception {
        Set<String> seen = new TreeSet<>();
        for (int round = 0; round < rounds; round++) {
            Shared shared = new Shared();
            int[][] result = new int[1][];
            Thread first = new Thread(() -> {
                writer.apply(shared);
                linger();
            }, "writer");
            Thread second = new Thread(() -> result[0] = reader.apply(shared), "reader");
            Thread.yield(); // for a whole turn in which to start both
            first.start();
            second.start();
            first.join();
            second.join();
            seen.add(Arrays.toString(result[0]));
        }
        System.out.println(name + " " + seen);
    }

    static int[] look(Box box) {
        return box == null ? new int[0] : new int[] {box.fixed, box.behind[0], box.behind[1], box.plain};
    }

    public static void main(String[] args) throws Exception {
        rounds = Integer.parseInt(args[0]);
        race("message", s -> s.flag = s.data = 1, s -> new int[] {s.flag, s.data});
        race("twice", s -> s.twice = 1, s -> new int[] {s.twice, s.twice});
        race("hidden", s -> {
            s.x = 1;
            s.x = 2;
            s.unrelated = 1;
            return s.x = 3;
        }, s -> new int[] {s.unrelated, s.x});
        race("final", s -> {
            Box box = new Box(null);
            box.behind[1] = 8;
            s.box = box;
            return 0;
        }, s -> look(s.box));
        race("cloned", s -> (s.box = (Box) new Box(null).copy()).plain, s -> look(s.box));
        race("leak", s -> new Box(s).plain, s -> {
            Box box = s.leaked;
            return box == null ? new int[0] : new int[] {box.fixed};
        });
        race("opaque", s -> {
            OPAQUE.setOpaque(s, 1);
            return 0;
        }, s -> new int[] {(int) OPAQUE.getOpaque(s) <= (int) OPAQUE.getOpaque(s) ? 1 : 0});
        race("arraycopy", s -> s.elements[0] = 1, s -> Arrays.copyOf(s.elements, 1));
        race("clone", s -> s.copied = 1, s -> new int[] {((Shared) s.copy()).copied});
        race("list", s -> s.list.add("a") ? 1 : 0, s -> new int[] {s.list.size()});
        race("printed", s -> s.text.append('a').length(), s -> new int[] {String.valueOf(s.text).length()});
        int[] alone = new int[1];
        while (alone[0] < 15_000) alone[0]++; // long enough for the VM to stop watching, and it must start again
        race("lock", s -> {
            synchronized (s) {
                return s.locked = 1;
            }
        }, s -> new int[] {s.locked});
    }
}
