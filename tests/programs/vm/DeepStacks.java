// Checks that every way of going too deep ends in StackOverflowError, also through natives and in other threads.
import java.lang.reflect.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class DeepStacks {
    static IntUnaryOperator lambda;
    static int depth;

    public static void reflective(Method self) throws ReflectiveOperationException { self.invoke(null, self); }

    static synchronized void locked() { locked(); }

    static void counted(long a, long b) {
        depth++;
        counted(a, b);
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> counted(0, 0), "deep", stackSize);
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println(e + " " + e.getStackTrace().length));
        thread.start();
        thread.join();
        return depth;
    }

    interface Action { void run() throws Exception; }

    static void overflow(Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            System.out.println(thrown);
        }
    }

    public static void main(String[] args) throws Exception {
        lambda = n -> lambda.applyAsInt(n + 1);
        overflow(() -> lambda.applyAsInt(0));
        overflow(DeepStacks::locked);
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        overflow(cycle::hashCode);
        Method method = DeepStacks.class.getMethod("reflective", Method.class);
        overflow(() -> reflective(method));
        System.out.println(depthWith(300_000) * 2 < depthWith(4_000_000));
    }
}
