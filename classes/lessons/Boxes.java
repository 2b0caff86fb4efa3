// == compares references, for an
// Integer as for any other object.
public class Boxes {
    public static void main(String[] args) {
        Integer a = 127;
        Integer b = 127;
        boolean small = a == b;
        Integer c = 128;
        Integer d = 128;
        boolean large = c == d;
        boolean equal = c.equals(d);
    }
}
