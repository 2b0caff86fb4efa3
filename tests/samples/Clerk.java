import java.io.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;

// Deals with the world outside. The first argument says how, and the second is a folder to do it in.
public class Clerk {
    static Path folder;
    static volatile String winner;
    static volatile long spins;

    public static void main(String[] args) throws Exception {
        folder = Path.of(args[1]);
        switch (args[0]) {
            case "files" -> files();
            case "lines" -> lines();
            case "input" -> input();
            case "race" -> race();
            case "early" -> early();
            case "bulk" -> bulk();
            case "draw", "pour" -> usePipe(args[0].equals("pour"));
        }
    }

    static void usePipe(boolean writes) throws IOException {
        System.out.println("opening");
        File pipe = folder.resolve("pipe").toFile();
        if (writes) new FileOutputStream(pipe).write('x');
        else System.out.println(new FileInputStream(pipe).read());
    }

    static void files() throws IOException {
        Path given = folder.resolve("given"), made = Files.createTempFile(folder, "made", "");
        System.out.println(Files.readString(given) + Files.getLastModifiedTime(given) + new Date().getTime());
        System.out.println(System.getenv("CLERK") + folder.toFile().getFreeSpace() + Files.getOwner(given));
        MappedByteBuffer mapped;
        try (FileChannel channel = FileChannel.open(made, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.write(new ByteBuffer[] {ByteBuffer.wrap("ab".getBytes()), ByteBuffer.wrap("cd".getBytes())});
            mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4);
            mapped.put(0, (byte) 'A');
            channel.write(ByteBuffer.wrap("B".getBytes()), 1);
        }
        System.out.println(Files.readString(made) + " " + (char) mapped.get(1));
        Files.move(made, folder.resolve("kept"));
        mapped.put(3, (byte) 'D');
        System.out.println(Arrays.toString(folder.toFile().list()));
        System.gc();
    }

    static void lines() throws IOException {
        try (OutputStream out = new FileOutputStream(folder.resolve("lines").toFile(), true)) {
            for (int i = 0; i < 50; i++) out.write((i + "\n").getBytes());
        }
    }

    // How often the other thread has spun tells at which instruction the first line has come.
    static void input() throws Exception {
        Thread spinner = new Thread(() -> { while (winner == null) spins++; });
        spinner.start();
        Scanner in = new Scanner(System.in);
        winner = in.nextLine();
        spinner.join();
        System.out.println(winner + " " + spins + " " + in.nextLine() + " " + in.hasNext());
    }

    // Main wins, unless the rival is chosen to run once it has been started.
    static boolean hasMainWon() throws InterruptedException {
        Thread rival = new Thread(() -> { if (winner == null) winner = "rival"; });
        Thread.yield();
        rival.start();
        if (winner == null) winner = "main";
        rival.join();
        return winner.equals("main");
    }

    static void race() throws Exception {
        try (OutputStream log = new FileOutputStream(folder.resolve("log").toFile());
                RandomAccessFile given = new RandomAccessFile(folder.resolve("given").toFile(), "rw")) {
            log.write(given.read());
            boolean hasMainWon = hasMainWon();
            log.write(given.read());
            log.write((" " + winner + " " + new Scanner(System.in).nextLine()).getBytes());
            if (hasMainWon) changeMuch(given);
            else given.write('!');
        }
    }

    static void early() throws Exception {
        if (!hasMainWon()) return;
        try (RandomAccessFile given = new RandomAccessFile(folder.resolve("given").toFile(), "rw")) {
            changeMuch(given);
        }
    }

    static void changeMuch(RandomAccessFile given) throws IOException {
        given.readByte();
        given.writeBytes("written over and beyond");
        given.setLength(1);
        given.setLength(100);
        Path inner = Files.createDirectory(folder.resolve("inner"));
        Files.writeString(inner.resolve("new"), "new");
        Files.createSymbolicLink(inner.resolve("link"), Path.of("new"));
        Files.writeString(folder.resolve("shared"), " main", StandardOpenOption.APPEND);
        Files.writeString(folder.resolve("replaced"), "replaced");
        Files.move(folder.resolve("moved"), folder.resolve("replaced"), StandardCopyOption.ATOMIC_MOVE);
        folder.resolve("deleted").toFile().setExecutable(true);
        Files.delete(folder.resolve("deleted"));
    }

    static void bulk() throws IOException {
        byte[] buffer = new byte[1 << 20];
        long sum = 0;
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            for (int i = 0; i < 24; i++) sum += buffer[in.read(buffer, 0, buffer.length - i) - 1] * i;
        }
        System.out.println(sum);
    }
}
