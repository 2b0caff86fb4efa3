// Equal literals are one object, found
// through the pool. The pool itself
// keeps no string alive.
public class StringPool {
    public static void main(String[] args) {
        String literal = "duke";
        String same = "duke";
        String copy = new String(literal);
        System.out.println(same == literal);
        System.out.println(copy == literal);
        System.out.println(
                copy.intern() == literal);
        String made = literal.repeat(2).intern();
        made = null;
        System.gc(); // "dukeduke" leaves the pool
    }
}
