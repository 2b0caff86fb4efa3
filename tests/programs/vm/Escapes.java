import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.*;

/** What an optimiser could get wrong. Each case runs often enough to be compiled, and takes its rare path late. */
public class Escapes {
    static final int ROUNDS = 12;
    static Object kept;

    static class Point {
        int x, y;
        Point(int x, int y) { this.x = x; this.y = y; }
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
        int divided(int by) { return x / by; }
        final int first() { return x; }
        synchronized int checked(int by) { return y / by; }
        synchronized boolean isLocked() { return Thread.holdsLock(this); }
    }

    static final class Mixed {
        boolean flag; byte small; char letter; short medium; long wide; double real; float single; Object other;
    }

    record Line(Point from, Point to) {
        int length() { return to.x - from.x; }
    }

    interface Shape { default int corners() { return 0; } }
    static class Circle implements Shape {}
    static class Square implements Shape { public int corners() { return 4; } }
    static class Cube extends Square { public int corners() { return 2 * super.corners(); } }

    static class Late {
        static { System.out.println("Late is initialised"); }
        static int twice(int n) { return 2 * n; }
    }

    static class Fragile {
        int value;
        Fragile(int n) { if (n == 9) throw new IllegalArgumentException("nine"); value = n; }
    }

    static Object carried(int n) {
        Point previous = new Point(0, 0);
        int sum = 0;
        for (int i = 0; i < n; i++) {
            Point next = new Point(i, previous.x);
            sum += previous.y + next.y;
            previous = next;
        }
        return sum;
    }

    static Object merged(int n) {
        Point a = new Point(n, 1), b = new Point(2, n), either = n % 2 == 0 ? a : b;
        either.x += 100;
        return a.x + " " + b.x + " " + (either == a);
    }

    static Object rarelyKept(int n) {
        Point point = new Point(n, n);
        if (n == 10) kept = point;
        point.x++;
        return kept instanceof Point p ? p.x : -1;
    }

    static Object everyType(int n) {
        Mixed m = new Mixed();
        String before = "" + m.flag + m.small + (int) m.letter + m.medium + m.wide + m.real + m.single + m.other;
        long copy = m.wide = m.wide++ + ((long) n << 40);
        m.real += m.single = n / 4f;
        m.small += 100 * n; m.letter -= n; m.medium *= m.medium += 999 * n; m.flag ^= n > 5;
        m.other = m.flag ? before : null;
        return before + copy + m.flag + m.small + (int) m.letter + m.medium + m.real + m.other;
    }

    static Object nested(int n) {
        return new Line(new Point(1, 1), new Point(n, 2).plus(new Point(3, n))).length();
    }

    static Object arrays(int n) {
        int[] pair = {n, n + 1};
        long[] wide = new long[2];
        byte[] bytes = {(byte) (n * 50)};
        Object[] things = {"a", new Point(n, 0)};
        wide[1] += pair[0] * pair[1]++;
        return wide[1] + " " + pair[1] + bytes[0] + pair.length + ((Point) things[1]).x + pair[n / 5];
    }

    static Object wrongElement(int n) {
        Object[] names = new String[1];
        names[0] = n < 9 ? "name" : n;
        return names[0];
    }

    static Object caught(int n) {
        Point point = new Point(6, 0);
        try {
            point.y = 1;
            point.y = 5 + point.divided(n % 3);
        } catch (ArithmeticException e) {
            point.x = -1;
        } finally {
            point.y *= 10;
        }
        return point.x + point.y;
    }

    static int parsed(String text) {
        try { return Integer.parseInt(text); } catch (NumberFormatException e) { return -1; }
    }

    static Object caughtInMidExpression(int n) {
        int alone = parsed(n % 4 == 3 ? "x" : "1");
        return alone + n * (1000 + parsed(n % 4 == 0 ? "x" : "7"));
    }

    static final Point SHARED = new Point(1, 12);

    static Object unlocked(int n) {
        try { return 1 + SHARED.checked(n % 3) + " " + SHARED.isLocked(); }
        catch (ArithmeticException e) { return Thread.holdsLock(SHARED); }
    }

    static Object lockedLocally(int n) {
        Point point = new Point(n, 12);
        synchronized (point) { point.x += point.checked(n - 8); }
        Point asked = new Point(0, 0);
        synchronized (asked) { asked.notify(); return point.x + " " + Thread.holdsLock(asked); }
    }

    static Object nullReceiver(int n) {
        Point point = n == 9 ? null : SHARED;
        return point.first();
    }

    static Object exactTypes(int n) {
        Shape circle = new Circle(), cube = new Cube();
        Object any = n == 11 ? (Square) circle : cube;
        return circle.corners() + " " + cube.corners() + (cube instanceof Square) + (circle instanceof Square) + (any != null);
    }

    static Object lateInitialisation(int n) { return n < 7 ? n : Late.twice(n); }

    static Object failedConstruction(int n) { return new Fragile(n).value; }

    static WeakReference<Object> weakly() {
        Object[] big = new Object[100];
        Mixed holder = new Mixed();
        holder.other = big;
        return new WeakReference<>(holder.other);
    }

    static Object letGo(int n) {
        WeakReference<Object> weak = weakly();
        Mixed holder = new Mixed();
        holder.other = new int[n + 100];
        WeakReference<Object> held = new WeakReference<>(holder.other);
        if (n > 9) System.gc();
        return n > 9 ? (weak.get() == null) + " " + (held.get() == holder.other) : "";
    }

    static Supplier<String> constant() { return () -> "one"; }

    static Supplier<String> first;

    static Object oneCallSite(int n) {
        Supplier<String> now = constant();
        if (first == null) first = now;
        return now == first;
    }

    static class Other {
        static Class<?> lookedUp() { return MethodHandles.lookup().lookupClass(); }
        static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
        static String walked() { return StackWalker.getInstance().walk(s -> s.limit(2).map(Object::toString).toList()).toString(); }
    }

    static Object callers(int n) { return Other.lookedUp() + " " + Other.caller() + Other.walked(); }

    static synchronized Object switchesOverLocked(int n) {
        long total = n; double half = 0.5; Point outside = new Point(0, 0); String text = null;
        for (int i = 0; i < 20; i++)
            for (int j = 0; j < i; j++) {
                switch (j % 4) { case 0 -> total += new Point(i, j).first(); case 1 -> half *= 1.5; case 2 -> outside.x++; default -> text = "t" + j; }
            }
        return total + " " + half + outside.x + text + Thread.holdsLock(Escapes.class);
    }

    static Object library(int n) {
        List<Integer> list = new ArrayList<>(List.of(1, 2, n));
        int sum = Optional.of(n).map(x -> x + 1).orElse(0);
        for (int item : list) { sum += item; if (n == 11) list.add(0); }
        return new StringBuffer().append(sum).append('!').toString();
    }

    static void run(String name, IntFunction<Object> test) {
        StringBuilder line = new StringBuilder(name + ":");
        for (int n = 0; n < ROUNDS; n++) {
            try {
                line.append(" ").append(test.apply(n));
            } catch (RuntimeException e) {
                line.append(" ").append(e instanceof ClassCastException ? e.getClass() : e);
                for (StackTraceElement frame : e.getStackTrace())
                    if (frame.getClassName().startsWith("Escapes")) line.append(" ").append(frame);
            }
        }
        System.out.println(line);
    }

    public static void main(String[] args) {
        run("carried", Escapes::carried);
        run("merged", Escapes::merged);
        run("rarelyKept", Escapes::rarelyKept);
        run("everyType", Escapes::everyType);
        run("nested", Escapes::nested);
        run("arrays", Escapes::arrays);
        run("wrongElement", Escapes::wrongElement);
        run("caught", Escapes::caught);
        run("caughtInMidExpression", Escapes::caughtInMidExpression);
        run("unlocked", Escapes::unlocked);
        run("lockedLocally", Escapes::lockedLocally);
        run("nullReceiver", Escapes::nullReceiver);
        run("exactTypes", Escapes::exactTypes);
        run("lateInitialisation", Escapes::lateInitialisation);
        run("failedConstruction", Escapes::failedConstruction);
        run("letGo", Escapes::letGo);
        run("oneCallSite", Escapes::oneCallSite);
        run("callers", Escapes::callers);
        run("switchesOverLocked", Escapes::switchesOverLocked);
        run("library", Escapes::library);
    }
}
