// Checks zip and gzip streams, checksums, file channels and a jar on a loader's class path.
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.zip.*;

public class Archives {
    public static void main(String[] args) throws Exception {
        byte[] text = "eden survivor old ".repeat(50).getBytes();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        System.out.println(Arrays.equals(text, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes()));
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(text);
            sum.update(7);
            sum.update(ByteBuffer.allocateDirect(9));
            System.out.println(sum.getValue());
        }

        Path jar = Path.of("notes.jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("a/note.txt"));
            out.write(text);
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            System.out.println(loader.getResourceAsStream("a/note.txt").readAllBytes().length);
        }

        try (RandomAccessFile file = new RandomAccessFile("data.bin", "rw"); FileChannel channel = file.getChannel()) {
            file.writeLong(0x0102030405060708L);
            channel.write(ByteBuffer.wrap(text), 4);
            file.setLength(10);
            ByteBuffer buffer = ByteBuffer.allocate(16);
            System.out.println(channel.position(2).read(buffer) + " " + file.getFilePointer() + " " + buffer.getLong(0));
        }
        Files.delete(Files.copy(jar, Path.of("copy.jar"), StandardCopyOption.COPY_ATTRIBUTES));
        Files.setLastModifiedTime(jar, FileTime.fromMillis(1_234_567_890_123L));
        System.out.println(jar.toFile().lastModified() + " " + jar.toFile().delete() + " " + new File("data.bin").delete());
        for (String path : List.of("missing.txt", ".")) {
            try (Reader in = new FileReader(path)) {
                System.out.println(in.read());
            } catch (FileNotFoundException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
