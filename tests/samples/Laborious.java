// Prints how many microseconds each kind of work on a megabyte takes by the VM's clock.
import java.nio.ByteBuffer;
import java.util.zip.*;

public class Laborious {
    interface Work { void run() throws Exception; }

    static void time(String name, Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        long taken = System.nanoTime() - start;
        System.out.println(name + " " + taken / 1000);
    }

    public static void main(String[] args) throws Exception {
        byte[] plain = new byte[1 << 20], other = new byte[1 << 20];
        ByteBuffer direct = ByteBuffer.allocateDirect(1 << 20);
        Deflater deflater = new Deflater();
        deflater.setInput(plain);
        deflater.finish();
        Inflater inflater = new Inflater();
        inflater.setInput(other);
        String text = new String(plain);
        time("nothing", () -> {});
        time("arraycopy", () -> System.arraycopy(plain, 0, other, 0, plain.length));
        time("clone", () -> plain.clone());
        time("copyMemory", () -> direct.put(plain));
        time("checksum", () -> new CRC32().update(plain));
        time("intern", () -> text.intern());
        time("deflate", () -> deflater.deflate(other));
        time("inflate", () -> inflater.inflate(plain));
    }
}
