public class Frames {
    static int seed = 666;
    static User guest = new User();

    int compute() {
        int a = 1;
        int b = 2;
        int c = (a + b) * 10;
        return c;
    }

    void visit() {
        User user = new User();
        user.id = "999";
        user.num = 999;
    } // now user is garbage

    public static void main(String[] args) {
        Frames demo = new Frames();
        demo.visit();
        demo.compute();
    }
}
class User { int num; String id; }

// Each call gets a frame on the stack.
// Objects live in the heap, and a frame
// holds only references to them.
