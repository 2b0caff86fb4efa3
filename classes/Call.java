// Arguments leave the caller's operand
// stack and become the new frame's local
// variables. The result goes back.
public class Call {
    static int add(int a, int b) {
        int sum = a + b;
        return sum;
    }

    public static void main(String[] args) {
        int total = add(100, 98);
        System.out.println(total);
    }
}
