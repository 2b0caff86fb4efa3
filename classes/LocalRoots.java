// The interpreter's roots are slots, not
// variables. A slot can keep its object
// alive until it is overwritten.
public class LocalRoots {
    public static void main(String[] args) {
        {
            byte[] data = new byte[500];
        }
        System.gc(); // out of scope, but kept
        int reuse = 0; // takes data's slot
        System.gc(); // now it is freed
    }
}
