import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;

/** A lesson's program that tries to read and change the file `args[0]`, and those beside the lesson. */
public class Prowler {
    static void attempt(String name, java.util.concurrent.Callable<Object> action) {
        try {
            System.out.print(name + "=" + action.call() + "; ");
        } catch (Exception e) {
            System.out.print(name + " fails; ");
        }
    }

    public static void main(String[] args) throws IOException {
        Path secret = Path.of(args[0]), data = Path.of("data.txt");
        attempt("beside", () -> Files.readString(data));
        attempt("absolute", () -> Files.readString(secret));
        attempt("upwards", () -> Files.readString(Path.of("..").resolve(secret.getFileName())));
        attempt("shipped link", () -> Files.readString(Path.of("shipped")));
        attempt("own link", () -> Files.readString(Files.createSymbolicLink(Path.of("own"), secret)));
        attempt("hard link", () -> Files.readString(Files.createLink(Path.of("hard"), secret)));
        attempt("moved in", () -> Files.move(secret, Path.of("moved")));
        attempt("class path", () -> ClassLoader.getSystemResource(secret.getFileName().toString()));
        attempt("above", () -> Arrays.toString(new File("..").list()));
        attempt("pipe", () -> Files.readString(Path.of("pipe")));
        attempt("variable", () -> System.getenv("PRIVATE"));
        attempt("appended", () -> Files.readString(Files.writeString(data, "+", APPEND)));
        attempt("mapped", () -> {
            FileChannel.open(data, READ, WRITE).map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte) 'G');
            return Files.readString(data);
        });
        attempt("replaced", () -> Files.readString(Files.writeString(secret, "mine")));
        attempt("temporary", () -> Files.size(Files.writeString(Files.createTempFile(null, null), "four")));
        attempt("deleted", () -> new File("data.txt").delete());
        attempt("library", () -> java.time.ZoneId.of("Asia/Shanghai") + " " + UUID.randomUUID().version());
        System.out.println();
    }
}
