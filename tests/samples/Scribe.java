import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.*;

/** Uses files in the working folder, in the way that `args[0]` names. */
public class Scribe {
    static final Path DATA = Path.of("data.txt");

    static ByteBuffer map(int size) throws IOException {
        try (var file = FileChannel.open(DATA, READ, WRITE)) {
            return file.map(READ_WRITE, 0, size);
        }
    }

    static void look() {
        System.out.println(new File("late").exists() + " " + new File("data.txt").length());
    }

    static void count() throws IOException {
        ByteBuffer mapped = map(8);
        for (byte digit = '1'; digit <= '3'; digit++) {
            mapped.put(0, digit).put(7, digit);
            System.out.print((char) digit);
        }
        while (true) {
        }
    }

    static void race() throws Exception {
        ByteBuffer mapped = map(8);
        Thread rival = new Thread(() -> mapped.put(mapped.get(0) == 'M' ? 1 : 2, (byte) 'R'));
        rival.start();
        mapped.put(mapped.get(2) == 'R' ? 3 : 0, (byte) 'M');
        rival.join();
        System.out.print("done");
        while (true) {
        }
    }

    static void inflate() throws Exception {
        var deflater = new Deflater();
        deflater.setInput("inflated".getBytes());
        deflater.finish();
        byte[] packed = new byte[99];
        var inflater = new Inflater();
        inflater.setInput(packed, 0, deflater.deflate(packed));
        inflater.inflate(map(8));
    }

    static void watch() throws Exception {
        ByteBuffer mapped = map(1 << 20);
        System.out.println("mapped");
        try {
            for (byte[] copy = new byte[1 << 20];;) mapped.get(0, copy);
        } catch (InternalError e) {
            System.out.println("gone");
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "look" -> look();
            case "count" -> count();
            case "race" -> race();
            case "inflate" -> inflate();
            case "watch" -> watch();
            case "flood" -> Files.write(Path.of("pipe"), new byte[1 << 20]);
            case "echo" -> new FileInputStream("/dev/stdin").transferTo(new FileOutputStream("/dev/stdout"));
            default -> {
                for (int line = 0; line < 50_000; line++) System.out.println(line);
                Files.writeString(DATA, "trouble: " + System.out.checkError());
            }
        }
    }
}
