import java.nio.ByteBuffer;

// A direct buffer's bytes lie outside the
// heap, and are freed only after a
// collection has found the buffer dead.
public class DirectMemory {
    static ByteBuffer block() {
        return ByteBuffer.allocateDirect(4096);
    }

    public static void main(String[] args) {
        ByteBuffer first = block();
        ByteBuffer second = block();
        first = null; // its block is still there
        // At the limit the JDK calls System.gc().
        ByteBuffer third = block();
        try {
            block();
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
    }
}
