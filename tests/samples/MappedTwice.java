// What is written to a file, by any of three ways, is seen at once by the other two.
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.CRC32;

public class MappedTwice {
    public static void main(String[] args) throws Exception {
        Path path = Files.write(Path.of("mapped"), "abcdefgh".getBytes());
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer one = file.map(FileChannel.MapMode.READ_WRITE, 0, 8);
            ByteBuffer other = file.map(FileChannel.MapMode.READ_WRITE, 0, 8);
            one.put(0, (byte) '1');
            other.put(1, (byte) (other.get(0) + 1));
            file.write(ByteBuffer.wrap("3".getBytes()), 2);
            other.put(4, one, 0, 3);
            file.map(FileChannel.MapMode.PRIVATE, 0, 8).put(7, (byte) '!');
            CRC32 sum = new CRC32();
            sum.update(file.map(FileChannel.MapMode.READ_ONLY, 0, 8));
            System.out.println((char) one.get(6) + " " + Files.readString(path) + " " + sum.getValue());
        }
    }
}
