import java.lang.management.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

/** Says for each pattern whether its allocation is gone once it is hot. Run it with a small Eden. */
public class Patterns {
    static class User {
        int num; String id; Point home;
        void setNum(int num) { this.num = num; }
        void setId(String id) { this.id = id; }
        int getNum() { return num; }
        synchronized void bump() { num++; }
    }

    record Point(int x, int y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    interface Sized { int size(); }
    static class Box implements Sized { int size = 3; public int size() { return size; } }
    static class Reader { int read(User user) { return user.num; } }

    static Object sink;
    static final User KEPT = new User();
    static final List<Integer> LIST = new ArrayList<>(List.of(1, 2));
    static Reader reader = new Reader();

    static int setters(int i) { User user = new User(); user.setNum(i); user.setId("a"); return user.getNum(); }
    static int factory(int i) { return new Point(i, 1).plus(new Point(2, i)).x(); }
    static int nested(int i) { User user = new User(); user.home = new Point(i, i); return user.home.y(); }
    static int locked(int i) { User user = new User(); synchronized (user) { user.num = i; } user.bump(); return user.num; }
    static int smallArray(int i) { int[] pair = {i, 2}; return pair[0] * pair[1]; }
    static int throughInterface(int i) { Sized sized = new Box(); return sized.size() + i; }
    static int changedInBranches(int i) { User user = new User(); if (i % 2 == 0) user.num = 1; else user.num = 2; return user.num; }

    static int inStatic(int i) { sink = new Point(i, i); return i; }
    static int inOldObject(int i) { KEPT.home = new Point(i, i); return i; }
    static int sometimesKept(int i) { Point point = new Point(i, i); if (i % 64 == 0) sink = point; return point.x(); }
    static int merged(int i) { Point point = i % 2 == 0 ? new Point(i, 0) : new Point(0, i); return point.x(); }
    static int varyingIndex(int i) { int[] pair = {i, 2}; return pair[i % 2]; }
    static int largeArray(int i) { int[] many = new int[65]; many[0] = i; return many[0]; }
    static int deep(User user, int n) { return n == 0 ? user.num : deep(user, n - 1); }
    static int passedDown(int i) { return deep(new User(), 4 + i % 2); }
    static int hashed(int i) { return System.identityHashCode(new User()); }

    static int neverKept(int i) { Point point = new Point(i, i); if (i < 0) sink = point; return point.x(); }
    static int oneOverride(int i) { return reader.read(new User()) + i; }
    static int iterator(int i) { for (int item : LIST) i += item; return i; }
    static int boxed(int i) { Integer box = i + 1000; return box; }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static void repeat(IntUnaryOperator pattern, int count) {
        for (int i = 0; i < count; i++) KEPT.num += pattern.applyAsInt(i);
    }

    public static void main(String[] args) {
        Map<String, IntUnaryOperator> patterns = new TreeMap<>(Map.ofEntries(
            Map.entry("setters", Patterns::setters), Map.entry("factory", Patterns::factory),
            Map.entry("nested", Patterns::nested), Map.entry("locked", Patterns::locked),
            Map.entry("smallArray", Patterns::smallArray), Map.entry("throughInterface", Patterns::throughInterface),
            Map.entry("changedInBranches", Patterns::changedInBranches), Map.entry("inStatic", Patterns::inStatic),
            Map.entry("inOldObject", Patterns::inOldObject), Map.entry("sometimesKept", Patterns::sometimesKept),
            Map.entry("merged", Patterns::merged), Map.entry("varyingIndex", Patterns::varyingIndex),
            Map.entry("largeArray", Patterns::largeArray), Map.entry("passedDown", Patterns::passedDown),
            Map.entry("hashed", Patterns::hashed), Map.entry("neverKept", Patterns::neverKept),
            Map.entry("oneOverride", Patterns::oneOverride), Map.entry("iterator", Patterns::iterator),
            Map.entry("boxed", Patterns::boxed)));
        for (int round = 0; round < 30; round++) patterns.values().forEach(pattern -> repeat(pattern, 1000));
        patterns.forEach((name, pattern) -> {
            long before = collections();
            repeat(pattern, 250_000);
            System.out.println(name + (collections() - before < 2 ? " gone" : " allocated"));
        });
    }
}
