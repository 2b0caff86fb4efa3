// A JUnit 4 test class with a pass, a failure and an expected exception.
import static org.junit.Assert.*;

import java.util.*;
import org.junit.*;

public class StackTest {
    Deque<Integer> stack;

    @Before
    public void fill() { stack = new ArrayDeque<>(List.of(1, 2)); }

    @Test(timeout = 60_000)
    public void pops() { assertEquals(1, (int) stack.pop()); }

    @Test
    public void fails() { assertEquals("size", 3, stack.size()); }

    @Test(expected = NoSuchElementException.class)
    public void runsDry() { while (true) stack.pop(); }
}
