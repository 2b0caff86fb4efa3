import java.util.Scanner;

/** Prints each line of its input in brackets. */
public class Echo {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in, "UTF-8");
        while (in.hasNextLine()) {
            System.out.println("[" + in.nextLine() + "]");
        }
        System.err.println("done");
    }
}
