/** A tree of several classes. */
public class Expression {
    interface Term {
        int value();
    }

    record Number(int value) implements Term {}

    record Negation(Term operand) implements Term {
        public int value() {
            return -operand.value();
        }
    }

    record Operation(char sign, Term left, Term right) implements Term {
        public int value() {
            return sign == '+' ? left.value() + right.value() : left.value() * right.value();
        }
    }

    public static void main(String[] args) {
        Term sum = new Operation('+', new Number(2), new Negation(new Number(5)));
        Term whole = new Operation('*', sum, new Operation('+', new Number(1), new Number(6)));
        System.out.println(whole.value());
    }
}
