// What an object costs.
public class Layout {
    static class Order {
        byte status;
        long id;
        Object customer;
        int amount;
    }

    public static void main(String[] args) {
        Object empty = new Object();
        Order order = new Order();
        int[] numbers = {1, 2, 3};
        empty.hashCode();
        synchronized (order) {
            order.amount = 5;
        }
    }
}
