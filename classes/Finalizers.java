import java.lang.ref.*;

// A dead object with finalize() survives
// one more collection. Its phantom
// reference is queued only after that.
public class Finalizers {
    static volatile boolean isFinalized;

    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        isFinalized = true;
    }

    public static void main(String[] args)
            throws InterruptedException {
        var queue = new ReferenceQueue<>();
        var phantom = new PhantomReference<>(
                new Finalizers(), queue);
        System.gc();
        while (!isFinalized) Thread.sleep(10);
        System.out.println(queue.poll() != null);
        while (queue.remove(10) != phantom)
            System.gc();
        System.out.println("gone");
    }
}
