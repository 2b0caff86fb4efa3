import java.util.stream.LongStream;

/* Never ends: with an argument inside one folded call, and otherwise in its own code. */
public class Endless {
    public static void main(String[] args) {
        if (args.length > 0) LongStream.range(0, Long.MAX_VALUE).sum();
        for (int i = 0; ; i++) {}
    }
}
