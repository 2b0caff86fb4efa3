/** Either thread may be the one that initialises a class, and both see what it did. */
public class LazyHolder {
    static class Holder {
        static String maker = Thread.currentThread().getName();
    }

    static String r1, r2;

    static String get(String name) {
        Thread.currentThread().setName(name);
        return Holder.maker;
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(() -> r1 = get("a")), new Thread(() -> r2 = get("b"))};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(r1 + " " + r2);
    }
}
