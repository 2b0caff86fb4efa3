import java.io.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;

/** Long enough for checkpoints. Each round has two threads, garbage, a line of input and a write to a file. */
public class Marathon {
    static int total, lap;
    static int[] last;

    static int work(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (i % 50 == 0) last = new int[40];
            sum += i ^ total;
            total++;
        }
        return sum;
    }

    static int descend(int depth) {
        if (depth == 0) return work(45000);
        int sum = descend(depth - 1) + work(10);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        Path log = Path.of(args[0]);
        for (int round = 0; round < 4; lap = ++round) {
            Thread helper = new Thread(() -> work(3000), "helper " + round);
            helper.start();
            int sum = descend(2);
            helper.join();
            Files.writeString(log, in.readLine() + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            System.out.println(round + " " + sum + " " + Files.size(log));
        }
        try (FileChannel file = FileChannel.open(log, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer bytes = file.map(FileChannel.MapMode.READ_WRITE, 0, 1);
            bytes.put(0, (byte) (bytes.get(0) + 1));
            work(8000);
        }
    }
}
