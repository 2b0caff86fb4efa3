// Bytecode has no registers: it works
// (3 + 4) * 10 out on the operand stack.
public class Operands {
    public static void main(String[] args) {
        // With plain numbers, javac would
        // do the sum itself and write 70.
        int a = 3;
        int b = 4;
        int result = (a + b) * 10;
        System.out.println(result);
    }
}
