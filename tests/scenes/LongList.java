/** Builds a list of as many nodes as its argument says, and has it collected. */
public class LongList {
    LongList next;

    public static void main(String[] args) {
        LongList head = null;
        new LongList();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            LongList node = new LongList();
            node.next = head;
            head = node;
        }
        System.gc();
        head.next = null;
    }
}
