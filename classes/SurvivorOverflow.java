// A survivor that does not fit into To
// is promoted at once, however young. A
// later, smaller one may still fit.
public class SurvivorOverflow {
    public static void main(String[] args) {
        byte[] fits = new byte[300];
        byte[] overflows = new byte[300];
        byte[] small = new byte[40];
        byte[] trigger = new byte[400];
    }
}
