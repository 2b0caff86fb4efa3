public class VolatileCount {
    static volatile int count;

    static void add() {
        count++;
    }

    public static void main(String[] args) {
        new Thread(VolatileCount::add,
            "Ann").start();
        new Thread(VolatileCount::add,
            "Bob").start();
    }
}
