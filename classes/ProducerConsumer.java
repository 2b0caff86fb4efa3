// A box holds one item. wait() gives up
// its monitor until the other thread has
// changed the box and calls notify().
public class ProducerConsumer {
    static class Box {
        int item;
        boolean full;

        synchronized void put(int value)
                throws InterruptedException {
            while (full) wait();
            item = value;
            full = true;
            notify();
        }

        synchronized int take()
                throws InterruptedException {
            while (!full) wait();
            full = false;
            notify();
            return item;
        }
    }

    static final Box box = new Box();

    static void produce() {
        try {
            for (int i = 1; i <= 3; i++)
                box.put(i * 10);
        } catch (InterruptedException e) {
            return;
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        new Thread(ProducerConsumer::produce,
                "producer").start();
        for (int i = 1; i <= 3; i++)
            System.out.println(box.take());
    }
}
