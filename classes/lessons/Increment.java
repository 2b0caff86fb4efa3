// Two ways to add to a variable.
public class Increment {
    public static void main(String[] args) {
        int count = 7;
        count = count + 1;
        count++;
    }
}
