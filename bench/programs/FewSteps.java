// A few thousand instructions, for a debugger to step through.
public class FewSteps {
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 500; i++) sum += i;
    }
}
