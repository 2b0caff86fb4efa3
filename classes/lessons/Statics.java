// One counter for the class, and one
// number for each ticket.
public class Statics {
    public static void main(String[] args) {
        new Ticket();
        new Ticket();
        System.gc();
    }
}

class Ticket {
    static int issued;
    static Ticket latest;
    int number;

    Ticket() {
        number = ++issued;
        latest = this;
    }
}
