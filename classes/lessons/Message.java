public class Message {
    static int data;
    static boolean ready;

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
        new Thread(Message::write,
            "writer").start();
        new Thread(Message::read,
            "reader").start();
    }
}
