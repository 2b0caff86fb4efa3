import java.util.Scanner;

/* Repeats its input until that ends. */
public class Echo {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in, "UTF-8");
        while (input.hasNextLine()) System.out.println("[" + input.nextLine() + "]");
        System.out.println("bye");
    }
}
