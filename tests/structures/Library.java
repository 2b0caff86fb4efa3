import java.util.*;

/** The JDK's collections, plain objects that are shared, and values that are equal but not the same. */
public class Library {
    record Author(String name, int born) {}

    record Book(String title, Author author) {}

    public static void main(String[] args) {
        Author austen = new Author("Austen", 1775);
        Book[] shelf = {new Book("Emma", austen), new Book("Persuasion", austen), null};
        Map<String, List<Integer>> pages = new HashMap<>();
        pages.put("Ann", new ArrayList<>(List.of(3, 14)));
        pages.put("Bob", new ArrayList<>(List.of(15, 9, 26)));
        Set<Integer> sorted = new TreeSet<>(List.of(5, 3, 8, 1, 4));
        Deque<String> waiting = new ArrayDeque<>(List.of("x", "y"));
        Integer small = 7, same = 7, large = 1000, other = 1000;
        System.out.println((small == same) + " " + (large == other) + " " + shelf.length + pages + sorted + waiting);
    }
}
