import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.*;

// Programs that are too much in one way each: Monsters NAME SIZE. Each says "ready" and then never ends.
public class Monsters extends ClassLoader {
    static Object kept;
    static long count;

    static class Node {
        Node next, other;
    }

    static class Copy0000000 {
        int field;
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "list" -> kept = list(size)[0];
            case "graph" -> kept = graph(size);
            case "array" -> kept = array(size);
            case "string" -> System.out.println(kept = "字".repeat(size / 2));
            case "threads" -> threads(size);
            case "classes" -> kept = new Monsters().classes(size);
            case "recursion" -> {
                while (true) descend();
            }
        }
        System.out.println("ready");
        while (true) {
            count++;
            if (args[0].equals("printing")) System.out.println("line " + count);
            else if (args[0].equals("allocation")) kept = new Node();
            else for (int i = 0; i < 100_000; i++) count++;
        }
    }

    static Node[] list(int size) {
        Node[] nodes = new Node[size];
        for (int i = size - 1; i >= 0; i--) {
            nodes[i] = new Node();
            if (i + 1 < size) nodes[i].next = nodes[i + 1];
        }
        return nodes;
    }

    static Node graph(int size) {
        Node[] nodes = list(size);
        nodes[size - 1].next = nodes[0];
        for (int i = 0; i < size; i++) nodes[i].other = nodes[(int) (i * 7919L % size)];
        return nodes[0];
    }

    static byte[] array(int size) {
        byte[] array = new byte[size];
        for (int i = 0; i < size; i += 1000) array[i] = 1;
        return array;
    }

    // It stays at the deepest frame that has room for a call.
    static void descend() {
        try {
            descend();
        } catch (StackOverflowError full) {
            if (++count < 200) throw full;
            System.out.println("ready");
            while (true) count++;
        }
    }

    static void threads(int size) {
        for (int i = 0; i < size; i++) {
            new Thread(() -> {
                while (true) {
                    synchronized (Monsters.class) {
                        count++;
                    }
                    Thread.yield();
                }
            }).start();
        }
    }

    List<Object> classes(int size) throws Exception {
        List<Object> classes = new ArrayList<>();
        try (InputStream in = Monsters.class.getResourceAsStream("Monsters$Copy0000000.class")) {
            String model = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            for (int i = 1; i <= size; i++) {
                String number = Integer.toString(10_000_000 + i).substring(1);
                byte[] bytes = model.replace("0000000", number).getBytes(StandardCharsets.ISO_8859_1);
                classes.add(defineClass(null, bytes, 0, bytes.length));
            }
        }
        return classes;
    }
}
