/** Each System.gc() is one turn of the collector in cycle_test.c. */
public class Cycle {
    Cycle next;

    public static void main(String[] args) {
        Cycle list = null;
        for (int i = 0; i < 8; i++) {
            Cycle node = new Cycle();
            node.next = list;
            list = node;
            System.gc();
        }
    }
}
