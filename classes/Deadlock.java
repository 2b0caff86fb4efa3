// Two threads take the same two locks in
// opposite orders. Each gets its first,
// and waits for ever for its second.
public class Deadlock {
    static final Object fork = new Object();
    static final Object knife = new Object();
    static volatile boolean annHasOne, bobHasOne;

    static void ann() {
        synchronized (fork) {
            annHasOne = true;
            while (!bobHasOne) Thread.yield();
            synchronized (knife) {
                System.out.println("Ann eats");
            }
        }
    }

    static void bob() {
        synchronized (knife) {
            bobHasOne = true;
            while (!annHasOne) Thread.yield();
            synchronized (fork) {
                System.out.println("Bob eats");
            }
        }
    }

    public static void main(String[] args) {
        new Thread(Deadlock::ann, "Ann").start();
        new Thread(Deadlock::bob, "Bob").start();
    }
}
