/** A ring from which every third is taken out. */
public class Josephus {
    static class Seat {
        final int number;
        Seat next;

        Seat(int number) {
            this.number = number;
        }
    }

    public static void main(String[] args) {
        Seat at = new Seat(1);
        at.next = at;
        for (int number = 2; number <= 6; number++) {
            Seat added = new Seat(number);
            added.next = at.next;
            at.next = added;
            at = added;
        }
        while (at.next != at) {
            at = at.next.next;
            at.next = at.next.next;
        }
        System.out.println(at.number);
    }
}
