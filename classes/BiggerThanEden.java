// With the Serial collector, a large object
// starts in Eden like any other, unless it
// is bigger than all of Eden.
public class BiggerThanEden {
    public static void main(String[] args) {
        byte[] large = new byte[900];
        byte[] huge = new byte[1100];
    }
}
