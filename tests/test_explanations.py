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


class Explanations(TestCase):
    def assert_said(self, arguments, *parts):
        """The parts must come in this order."""
        events = self.trace(*arguments)
        sentences = iter(event.get("explanation", "") for event in events)
        for part in parts:
            self.assertTrue(any(part in sentence for sentence in sentences), part)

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

    def test_a_first_use_loads_the_class(self):
        self.assert_said(["classes/InitOrder.java"], "which loads Child.", "Constants get their values")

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
