// Variables are numbered slots.
public class Slots {
    double price(int count, long cents) {
        double total = count * cents;
        return total / 100;
    }

    static int twice(int number) {
        return number + number;
    }

    public static void main(String[] args) {
        new Slots().price(3, 250);
        twice(21);
    }
}
