/** Each line is printed whole, and each thread's lines in their order. */
public class Printing {
    static void first() {
        System.out.println("a");
        System.out.println("b");
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new Thread(Printing::first), new Thread(() -> System.out.println("c"))};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println("end");
    }
}
