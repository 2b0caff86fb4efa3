// Two threads add to one ArrayList. The
// result is right here, by luck: see the
// data race in the Threads view (key 5).
import java.util.ArrayList;
import java.util.List;

public class SharedList {
    static final List<String> names =
        new ArrayList<>();

    public static void main(String[] args)
            throws InterruptedException {
        Thread ann = new Thread(
            () -> names.add("Ann"), "Ann");
        Thread bob = new Thread(
            () -> names.add("Bob"), "Bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        System.out.println(names);
    }
}
