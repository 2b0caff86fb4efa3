// Each thread writes, and then reads.
// Pick Bob (key N) while Ann's write is
// in her store buffer, and Ann again
// while his is: both read 0.
public class Reordering {
    static int x, y;

    static void ann() {
        x = 1;
        int seen = y;
        System.out.println("y is " + seen);
    }

    static void bob() {
        y = 1;
        int seen = x;
        System.out.println("x is " + seen);
    }

    public static void main(String[] args) {
        new Thread(Reordering::ann, "Ann")
            .start();
        new Thread(Reordering::bob, "Bob")
            .start();
    }
}
