import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;
import java.util.zip.CRC32;

/** Does seeded random things to a few names in the folder `args[0]`, and prints what comes of each. */
public class FileChurn {
    static Random random;
    static Path top;
    static final FileChannel[] open = new FileChannel[3];

    /** It stays in the folder, since every link does. */
    static Path name() {
        Path path = Path.of("" + "abcde".charAt(random.nextInt(5)));
        return random.nextInt(3) == 0 ? path.resolve(name()) : path;
    }

    static byte[] data() {
        byte[] data = new byte[random.nextInt(random.nextBoolean() ? 20 : 9000)];
        Arrays.fill(data, (byte) random.nextInt());
        return data;
    }

    static String sum(byte[] data) {
        var sum = new CRC32();
        sum.update(data);
        return data.length + "/" + sum.getValue();
    }

    static Object useOpenFile(FileChannel file) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(data());
        int place = random.nextInt(15000);
        return switch (random.nextInt(6)) {
            case 0 -> file.write(buffer);
            case 1 -> file.write(buffer, place);
            case 2 -> file.read(buffer) + " " + sum(buffer.array());
            case 3 -> file.read(buffer, place) + " " + sum(buffer.array());
            case 4 -> file.truncate(place).position();
            default -> file.position(place).size();
        };
    }

    static Object act(int kind, Path path, Path other) throws IOException {
        int slot = random.nextInt(open.length);
        switch (kind) {
            case 0: return Files.write(path, data());
            case 1: return Files.write(path, data(), CREATE, APPEND);
            case 2: return Files.createFile(path);
            case 3, 4: return Files.createDirectory(path);
            case 5, 6: return Files.deleteIfExists(path);
            case 7, 8: return Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
            case 9: return Files.createLink(path, other);
            case 10: return Files.createSymbolicLink(path, name());
            case 11: return sum(Files.readAllBytes(path));
            case 12: return top.toRealPath().relativize(path.resolve("../" + name()).toRealPath());
            case 13: return Files.copy(path, other, NOFOLLOW_LINKS);
            case 14: return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-----"));
            case 15:
                if (open[slot] != null) open[slot].close();
                open[slot] = FileChannel.open(path, READ, WRITE, CREATE);
                return "opened";
            default: return open[slot] == null ? "none" : useOpenFile(open[slot]);
        }
    }

    static void describe(Path folder) throws IOException {
        for (Path path : Files.list(folder).sorted().toList()) {
            System.out.print(path + " " + Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) + " ");
            if (Files.isSymbolicLink(path)) {
                System.out.println(Files.readSymbolicLink(path));
            } else if (Files.isDirectory(path)) {
                System.out.println();
                describe(path);
            } else {
                System.out.println(Files.getAttribute(path, "unix:nlink") + " " + sum(Files.readAllBytes(path)));
            }
        }
    }

    public static void main(String[] args) throws IOException {
        top = Path.of(args[0]);
        random = new Random(Long.parseLong(args[1]));
        for (int count = Integer.parseInt(args[2]); count > 0; count--) {
            int kind = random.nextInt(20);
            Object result;
            try {
                result = act(kind, top.resolve(name()), top.resolve(name()));
            } catch (IOException e) {
                result = e;
            }
            System.out.println(kind + " " + result);
        }
        describe(top);
    }
}
