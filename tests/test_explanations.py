"""What the explanations say where they must work something out. check_events tests the values."""
from harness import TestCase

DISPATCH = """
public class Main {
    interface Polite { default String greet() { return "hello"; } }
    static class Animal implements Polite { String name() { return "animal"; } void sleep() {} }
    static class Dog extends Animal { String name() { return "dog"; } }

    public static void main(String[] args) {
        Dog dog = new Dog();
        ((Animal) dog).name();
        dog.sleep();
        ((Polite) dog).greet();
        Object array = new String[1][1];
        Object[][] rows = (Object[][]) array;
        try { rows[0][0] = dog; } catch (ArrayStoreException e) {}
        Integer number = (Integer) array;
    }
}
"""

SWITCHES = """
public class Main {
    static int sparse(int key) { switch (key) { case 1: return 1; case 500: default: return 0; } }
    static int dense(int key) {
        switch (key) { case 1: return 1; case 2: return 2; case 3: return 3; case 4: default: return 0; }
    }
    public static void main(String[] args) { sparse(500); sparse(7); dense(4); dense(9); }
}
"""

REFERENCES = """
import java.lang.ref.*;
public class Main {
    static class Tagged extends WeakReference<Object> {
        Object queue = new ReferenceQueue<>();
        Tagged() { super(new Object()); }
    }
    public static void main(String[] args) {
        Object kept = new Tagged();
        System.gc();
        kept = new WeakReference<>(new Object(), new ReferenceQueue<>());
        System.gc();
        java.nio.ByteBuffer.allocateDirect(8);
        System.gc();
    }
}
"""

THREADS = """
public class Main {
    public static void main(String[] args) throws Exception {
        Thread thread = new Thread();
        thread.start();
        thread.join();
        try { thread.start(); } catch (IllegalThreadStateException e) {}
        Thread.currentThread().interrupt();
        synchronized (args) { try { args.wait(); } catch (InterruptedException e) {} }
        try { Thread.sleep(-1); } catch (IllegalArgumentException e) {}
        synchronized (args) { args.wait(1); }
    }
}
"""

LIMITS = """
public class Main {
    public static void main(String[] args) {
        double huge = 1e300;
        float narrow = (float) huge;
        int most = Integer.MAX_VALUE, length = most - 1;
        most++;
        byte[] array = new byte[length];
    }
}
"""

CHAIN = """
public class Main {
    public static void main(String[] args) {
        Object chain = null;
        for (int i = 0; i < 150; i++) chain = new Object[] {chain};
        System.gc();
    }
}
"""

LOADING = """
public class Main {
    interface Polite { Object A = new Object(); default void greet() {} }
    interface Plain { Object B = new Object(); }
    static class Guest implements Polite, Plain { static Object copy = B; }
    static class Own extends ClassLoader {}

    public static void main(String[] args) throws Exception {
        new Guest();
        ClassLoader own = new Own();
        Class.forName("Main", false, own);
        own.loadClass("Main");
        own.loadClass("java.sql.Date");
        own.loadClass("org.w3c.dom.Node");
    }
}
"""


class Explanations(TestCase):
    def assert_said(self, arguments, *parts):
        """The parts must come in this order."""
        events = self.trace(*arguments)
        sentences = iter(event.get("explanation", "") for event in events)
        for part in parts:
            self.assertTrue(any(part in sentence for sentence in sentences), part)
        return "\n".join(event.get("explanation", "") for event in events)

    def test_dispatch_and_types(self):
        self.assert_said(
            [self.write("Main.java", DISPATCH)],
            "First the class Dog is initialized.",
            "(Dog), so Dog.name() is called.",
            "which inherits it from Animal.",
            "Calls Polite.greet() on",
            "is an instance of Object[][], so the cast succeeds",
            "so an ArrayStoreException is thrown.",
            "has a row for ArrayStoreException",
            "is not an instance of Integer, so a ClassCastException is thrown.",
            "so the thread dies.",
        )

    def test_a_case_that_shares_the_default(self):
        said = self.assert_said(
            [self.write("Main.java", SWITCHES)],
            "Pops 500, finds it in the sorted list",
            "Pops 7, which has no case of its own",
            "Pops 4, uses it as an index",
            "Pops 9, which has no case of its own",
        )
        self.assertEqual(said.count("The default leads there too."), 2)

    def test_only_a_reference_with_a_queue_is_queued(self):
        self.assert_said(
            ["-Xmn32k", "-Xmx96k", self.write("Main.java", REFERENCES)],
            "so it is cleared. It has no queue",
            "so it is cleared. The Reference Handler thread will then put it in its queue.",
            "so it is cleared. The Reference Handler thread will then run this cleaner.",
        )

    def test_calls_on_threads_that_throw(self):
        self.assert_said(
            [self.write("Main.java", THREADS)],
            "The new thread gets stacks of its own",
            "a thread can be started only once",
            "this thread has been interrupted",
            "the time is negative",
            "The thread gives up the monitor",
        )

    def test_the_limits_of_types(self):
        self.assert_said(
            [self.write("Main.java", LIMITS)],
            "the float Infinity. The value is too large for the type.",
            "the operand stack is not used. The true result does not fit in 32 bits",
            "at most 2147483645 elements, so an OutOfMemoryError is thrown.",
            "Requested array size",
        )

    def test_who_is_initialized_and_who_is_asked(self):
        said = self.assert_said(
            [self.write("Main.java", LOADING)],
            "Polite has a default method, so it is initialized before Guest",
            "Guest is initialized now",
            "Plain is initialized now",
        )
        self.assertEqual(said.count("is asked for Main. Before it looks itself"), 1)
        self.assertNotRegex(said, r"asked for (java|org)\.")

    def test_a_first_use_loads_the_class(self):
        self.assert_said(["classes/InitOrder.java"], "which loads Child.", "Constants get their values")

    def test_the_share_of_the_jdk(self):
        self.assert_said(
            ["-Xms20m", "-Xmx20m", "-Xmn10m", "classes/lessons/Company.java"],
            "The JDK's own objects go along, without steps.",
            "KB of S1. Survivors up to age 1 take",
            "is promoted early, at age 1",
        )

    def test_a_collection_of_summarised_objects(self):
        self.assert_said(
            ["--max-objects", "100", self.write("Main.java", CHAIN)],
            "one of the objects that are summarised",
        )

    def test_a_heap_that_fills_up(self):
        self.assert_said(
            ["-Xmn3k", "-Xmx4k", "tests/samples/FullHeap.java"],
            "A new object needs 272 B, but Eden has only",
            "The variable kept of FullHeap.main(String[]) keeps",
            "so it is promoted to Old.",
            "Promotion has failed",
            "a full collection compacts the whole heap",
            "(OutOfMemoryError",
        )
