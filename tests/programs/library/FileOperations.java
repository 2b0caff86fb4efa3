import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

/** The corners of java.io and java.nio.file, with the exceptions and messages that the system causes. */
public class FileOperations {
    interface Action {
        Object run() throws Exception;
    }

    static final Path FILE = Path.of("file"), LINK = Path.of("link"), FOLDER = Path.of("folder");

    static void attempt(String name, Action action) {
        String result;
        try {
            result = String.valueOf(action.run());
        } catch (Exception | InternalError e) {
            result = e instanceof InternalError ? "InternalError" : e.toString();
        }
        System.out.println(name + ": " + result.replace(System.getProperty("user.dir"), "."));
    }

    static String text(ByteBuffer buffer) {
        return StandardCharsets.US_ASCII.decode(buffer.duplicate().clear()).toString().replace('\0', '_');
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    static FileChannel fresh(String content) throws IOException {
        return FileChannel.open(Files.writeString(Path.of("mapped"), content), READ, WRITE);
    }

    static void streams() throws IOException {
        var closed = new RandomAccessFile("file", "rwd");
        closed.close();
        attempt("read when closed", closed::read);
        attempt("length when closed", closed::length);
        attempt("position when closed", closed::getFilePointer);
        attempt("nothing when closed", () -> closed.read(new byte[0]));
        try (var out = new FileOutputStream("file", true); var in = new FileInputStream("file")) {
            attempt("read an output", () -> new FileInputStream(out.getFD()).read());
            attempt("available", () -> in.skip(3) + " " + in.available() + " " + in.skip(50) + " " + in.available());
            attempt("skip before the start", () -> in.skip(-100));
        }
        try (var file = new RandomAccessFile("file", "r")) {
            attempt("shorten a read-only file", () -> {
                file.setLength(1);
                return null;
            });
        }
        attempt("open a folder", () -> new FileInputStream("folder"));
        attempt("create in a file", () -> new File("file/inner").createNewFile());
        attempt("canonical", () -> new File("folder/../link/none/../x").getCanonicalPath());
        attempt("canonical in a circle", () -> new File("circle/x").getCanonicalPath());
        attempt("a long name", () -> new File("x".repeat(300)).createNewFile());
        attempt("the void", () -> Files.size(Files.writeString(Path.of("/dev/null"), "gone")));
    }

    static void attributes() {
        attempt("date a link", () -> {
            Files.getFileAttributeView(LINK, BasicFileAttributeView.class, NOFOLLOW_LINKS)
                    .setTimes(FileTime.fromMillis(1_234_567), null, null);
            return Files.getLastModifiedTime(LINK, NOFOLLOW_LINKS);
        });
        attempt("born before it was dated", () -> {
            var status = Files.readAttributes(Files.setLastModifiedTime(FILE, FileTime.fromMillis(5000)),
                    BasicFileAttributes.class);
            return status.lastModifiedTime() + " " + status.creationTime().equals(status.lastModifiedTime());
        });
        attempt("own a link", () -> Files.setAttribute(LINK, "posix:owner", Files.getOwner(FILE), NOFOLLOW_LINKS));
        attempt("copy a link", () -> Files.readSymbolicLink(
                Files.copy(LINK, Path.of("second link"), NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES)));
        attempt("copy a folder", () -> Files.isDirectory(
                Files.copy(FOLDER, Path.of("second folder"), StandardCopyOption.COPY_ATTRIBUTES)));
        attempt("extended", () -> {
            var view = Files.getFileAttributeView(FILE, UserDefinedFileAttributeView.class);
            view.write("colour", bytes("blue"));
            Path copy = Files.copy(FILE, Path.of("copy"), StandardCopyOption.COPY_ATTRIBUTES);
            String seen = view.list() + " " + view.size("colour");
            view.delete("colour");
            return seen + view.list() + new String((byte[]) Files.getAttribute(copy, "user:colour"));
        });
        attempt("hidden", () -> Files.getAttribute(Files.setAttribute(FILE, "dos:hidden", true), "dos:hidden"));
    }

    static void folders() throws IOException {
        attempt("list a file", () -> Files.list(FILE));
        attempt("list nothing", () -> Files.list(Path.of("none")));
        try (var folder = (SecureDirectoryStream<Path>) Files.newDirectoryStream(FOLDER)) {
            Path moved = Files.move(FOLDER, Path.of("moved")), a = Path.of("a"), b = Path.of("b");
            try (var channel = folder.newByteChannel(a, Set.of(CREATE, WRITE))) {
                channel.write(bytes("inner"));
            }
            folder.move(a, folder, b);
            attempt("within a folder",
                    () -> folder.getFileAttributeView(b, BasicFileAttributeView.class).readAttributes().size());
            attempt("delete a full folder", () -> Files.deleteIfExists(moved));
            folder.deleteFile(b);
            attempt("delete an empty folder", () -> Files.deleteIfExists(moved));
        }
    }

    static void mappings() throws Exception {
        try (var file = fresh("12345678")) {
            ByteBuffer first = file.map(READ_WRITE, 0, 8), second = file.map(READ_WRITE, 2, 6);
            ByteBuffer own = file.map(PRIVATE, 0, 8), view = file.map(READ_ONLY, 0, 8);
            first.put(0, (byte) 'A');
            second.put(0, (byte) 'C');
            file.write(bytes("D"), 3);
            own.put(7, (byte) 'p');
            attempt("shared", () -> text(first) + text(second) + text(own) + text(view));
            attempt("read", () -> Files.readString(Path.of("mapped")));
            try (var source = FileChannel.open(FILE)) {
                source.read(second.position(4));
            }
            Files.writeString(Path.of("mapped"), "+", APPEND);
            attempt("read into", () -> Files.readString(Path.of("mapped")) + text(view));
            attempt("transfer to itself", () -> file.position(9).transferTo(0, 4, file));
            file.truncate(2);
            attempt("cut within the page", () -> text(view));
            Files.writeString(Path.of("mapped"), "new");
            attempt("written anew", () -> text(view));
        }
        try (var file = fresh("")) {
            ByteBuffer large = file.map(READ_WRITE, 0, 1 << 18);
            file.truncate(10);
            for (Action beyond : List.<Action>of(() -> large.getLong(1 << 17), () -> large.put(1 << 17, (byte) 1),
                         () -> large.get(0, new byte[1 << 18]), () -> large.put(1 << 17, new byte[99]))) {
                attempt("beyond the end", () -> {
                    beyond.run();
                    Thread.sleep(10); // HotSpot delivers the error a little late
                    return "no error";
                });
            }
            attempt("write from beyond", () -> file.write(large.slice(1 << 17, 8), 0));
            file.write(bytes("back"), 1 << 17);
            attempt("grown again", () -> text(large.slice(1 << 17, 6)) + file.size());
        }
    }

    public static void main(String[] args) throws Exception {
        Files.writeString(FILE, "some text");
        Files.createSymbolicLink(LINK, FILE);
        Files.createSymbolicLink(Path.of("circle"), Path.of("circle"));
        Files.createDirectory(FOLDER);
        streams();
        attributes();
        folders();
        mappings();
        for (String name : List.of("file", "link", "circle", "copy", "mapped", "second link", "second folder"))
            Files.deleteIfExists(Path.of(name));
    }
}
