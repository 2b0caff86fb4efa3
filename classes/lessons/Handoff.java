public class Handoff {
    static int data;
    static volatile boolean ready;

    static void write() {
        data = 42;
        ready = true;
    }

    static void read() {
        if (ready) {
            int got = data;
        }
    }

    public static void main(String[] args) {
        new Thread(Handoff::write,
            "writer").start();
        new Thread(Handoff::read,
            "reader").start();
    }
}
