// Uses println, printf, Scanner and a stream, and keeps next to nothing.
import java.util.*;

public class SmallHeap {
    record Item(String name, double price) {}

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        List<Item> items = new ArrayList<>();
        System.out.println(in.nextLine());
        for (int count = in.nextInt(); count > 0; count--) {
            items.add(new Item(in.next(), in.nextDouble()));
            System.out.printf("%-8s %,.2f %d%n", items.get(0).name(), items.get(items.size() - 1).price(), count);
        }
        items.stream().map(Item::toString).sorted().forEach(System.out::println);
    }
}
