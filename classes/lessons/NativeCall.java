// System.arraycopy is declared native:
// it has no bytecode.
public class NativeCall {
    public static void main(String[] args) {
        int[] from = {7, 8, 9};
        int[] to = new int[3];
        System.arraycopy(from, 0, to, 0, 3);
        System.out.println(to[2]);
    }
}
