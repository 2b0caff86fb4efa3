public class Safe {
    static volatile Safe instance;
    int size = 10;

    static Safe get() {
        if (instance == null) {
            synchronized (Safe.class) {
                if (instance == null)
                    instance = new Safe();
            }
        }
        return instance;
    }

    static void use() {
        int got = get().size;
    }

    public static void main(String[] args) {
        new Thread(Safe::use, "Ann").start();
        new Thread(Safe::use, "Bob").start();
    }
}
