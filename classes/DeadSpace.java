// A little garbage low in Old is left
// where it is, to save moving all above
// it. Every fourth full GC removes it.
public class DeadSpace {
    public static void main(String[] args) {
        byte[] small = new byte[40];
        byte[] large = new byte[600];
        System.gc();
        small = null;
        for (int i = 0; i < 3; i++)
            System.gc();
    }
}
