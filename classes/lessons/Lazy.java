public class Lazy {
    static Lazy instance;
    int size = 10;

    static Lazy get() {
        if (instance == null) {
            synchronized (Lazy.class) {
                if (instance == null)
                    instance = new Lazy();
            }
        }
        return instance;
    }

    static void use() {
        int got = get().size;
    }

    public static void main(String[] args) {
        new Thread(Lazy::use, "Ann").start();
        new Thread(Lazy::use, "Bob").start();
    }
}
