import java.nio.file.*;
import java.util.*;

// What compiled code must get right when its guesses fail. The argument names the scene.
public class Bets {
    static class Animal { int legs(int times) { return 4 * times; } }
    static class Bird extends Animal { int legs(int times) { return 2 * times; } }
    interface Source { int next(Box box); }
    static class Box { int value; Box inner; long[] cells = new long[2]; }
    record Pair(int number, String name) {}

    static Box kept;
    static int counter, depth;

    static int count(Animal animal, int times) { return 1 + animal.legs(times); }

    // The frames of both methods, the box and all that it holds are made again in mid-expression.
    static long outer(Source source, int i) {
        Box box = new Box();
        box.inner = new Box();
        box.inner.inner = box;
        box.cells[1] = i * 3L;
        return 0.5 * i > 3 ? 7L + inner(source, box, i) + box.value + box.inner.inner.cells[1] : 0;
    }

    static int inner(Source source, Box box, int i) {
        box.value = i;
        return i * 2 + source.next(box) + box.value;
    }

    static long sum(int[] numbers) {
        long sum = 0;
        for (int i = 0; i < numbers.length; i++) sum += numbers[i];
        return sum;
    }

    static void descend() { depth++; descend(); }

    static void hierarchy() throws Exception {
        Animal animal = new Animal();
        long total = 0;
        for (int i = 0; i < 3000; i++) {
            if (i == 2000) animal = (Animal) Class.forName("Bets$Bird").getDeclaredConstructor().newInstance();
            total += count(animal, i);
        }
        System.out.println(total);
    }

    static class Reader implements Source { public int next(Box box) { return box.value + 1; } }

    static class Keeper implements Source {
        public int next(Box box) {
            kept = box;
            System.out.println(Arrays.toString(new Throwable().getStackTrace()));
            return box.value++;
        }
    }

    static void profile() {
        Source reader = new Reader(), keeper = new Keeper();
        long total = 0;
        for (int i = 0; i < 3000; i++) total += outer(i == 2000 ? keeper : reader, i);
        System.out.println(total + " " + (kept.inner.inner == kept) + " " + Arrays.toString(kept.cells));
    }

    static void nothing() {
        Animal animal = new Animal();
        for (int i = 0; i < 3000; i++) {
            try {
                count(i % 1000 == 999 ? null : animal, i);
            } catch (NullPointerException e) {
                System.out.println(e.getMessage() + Arrays.toString(e.getStackTrace()));
            }
        }
    }

    static void overflow() {
        for (int i = 0; i < 3; i++) {
            try {
                depth = 0;
                descend();
            } catch (StackOverflowError e) {
                System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[5] + " " + (depth > 2000));
            }
        }
        System.err.println(depth);
    }

    static void race() throws Exception {
        Runnable work = () -> { for (int i = 0; i < 60_000; i++) counter++; };
        Thread first = new Thread(work), second = new Thread(work);
        first.start();
        second.start();
        first.join();
        second.join();
        System.out.println(counter);
    }

    // Between its naps the other thread has nothing to do, so this one runs through the ends of many turns.
    static void alone() throws Exception {
        Thread sleeper = new Thread(() -> {
            for (long nap : new long[] {300_000, 2_500_000, 10_000, 700_000}) {
                java.util.concurrent.locks.LockSupport.parkNanos(nap);
                System.out.println(counter);
            }
        });
        sleeper.start();
        while (counter < 400_000) counter++;
        sleeper.join();
        race();
    }

    // Each box is only ever in one array, and moves from one that marking has yet to see to one that it has seen.
    static void marking() {
        Box[][] shelves = new Box[40][40];
        kept = new Box();
        for (Box[] shelf : shelves)
            for (int i = 0; i < shelf.length; i++) (shelf[i] = new Box()).value = i;
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            Box[] from = shelves[i % 40], to = shelves[39 - i * 7 % 40];
            Box moved = from[i % 37];
            from[i % 37] = to[i % 31];
            to[i % 31] = moved;
            kept.cells = new long[i % 50 + 20];
            total += moved.value * i;
        }
        System.out.println(total);
    }

    static void natives() {
        Object[] objects = {new Object(), "text", new Pair(1, "one"), new int[3]};
        Class<?>[] types = {int.class, CharSequence.class, Record.class, Cloneable.class};
        var weak = new java.lang.ref.WeakReference<>(objects[0]);
        StringBuffer locked = new StringBuffer();
        long total = 0;
        for (int i = 0; i < 2000; i++) {
            Object object = objects[i % 4];
            if (object.hashCode() == object.hashCode() && object.equals(objects[i % 3])) total += i;
            total += (Pair.class.isInstance(object) ? 1 : 0) + (types[i % 4].isInstance(i % 5 == 0 ? null : object) ? 2 : 0);
            total += (types[i % 3].isPrimitive() ? 4 : 0) + (weak.refersTo(i % 7 == 0 ? null : object) ? 8 : 0);
            if (i == 1500) weak.clear();
            total += locked.append(i % 10).indexOf("9") + Arrays.copyOf(objects, i % 300).length;
            total += new java.util.concurrent.atomic.AtomicLong(i).addAndGet(total % 7);
        }
        System.out.println(total);
    }

    static class Twin implements Cloneable {
        int number;
        Object other;

        Twin copy() throws CloneNotSupportedException { return (Twin) super.clone(); }
    }

    static class Single {
        Object copy() throws CloneNotSupportedException { return super.clone(); }
    }

    static void clones() throws Exception {
        Twin twin = new Twin();
        Twin[] twins = {twin, null};
        long total = 0;
        for (int i = 0; i < 3000; i++) {
            Twin copy = twin.copy();
            copy.number++;
            copy.other = twins = twins.clone();
            long[] cells = i == 2500 ? null : new long[i % 150 + 1];
            try {
                total += copy.number - twin.number + cells.clone().length + (twins[0].other == null ? 1 : 2);
                if (i % 10 == 0) new Single().copy();
            } catch (CloneNotSupportedException | NullPointerException e) {
                if (i % 500 == 0) System.out.println(e);
            }
            twin = copy;
        }
        System.out.println(total + " " + twin.number + " " + twins.getClass());
    }

    // A final field is 0 until it is set, and a thread that comes meanwhile waits, however hot the code is.
    static class Table {
        static final int SCALE;
        static final Thread READER = new Thread(Bets::readTable);
        static long total;

        static int scaled(int number) { return number * SCALE + 1; }

        static void fill() { for (int i = 0; i < 40_000; i++) total += scaled(i); }

        long peek() { return total; }

        static {
            fill();
            table = new Table();
            READER.start();
            for (int i = 0; i < 40_000; i++) total += table.peek() % 3;
            SCALE = Integer.parseInt("3");
            fill();
        }
    }

    static Table table;

    static void readTable() { System.out.println(table.peek()); }

    static void pages() throws Exception {
        for (int i = 0; i < 1000; i++) sum(new int[10]);
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] words = line.split(" +");
            if (words[1].contains("x") && words.length < 6) System.out.println(words[1]);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "hierarchy" -> hierarchy();
            case "profile" -> profile();
            case "nothing" -> nothing();
            case "overflow" -> overflow();
            case "race" -> race();
            case "alone" -> alone();
            case "marking" -> marking();
            case "natives" -> natives();
            case "clones" -> clones();
            case "initialiser" -> Table.READER.join();
            default -> pages();
        }
    }
}
