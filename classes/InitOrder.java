// A class is initialized on first use, after
// its superclass. Until then its statics are
// zero. Best seen in the Classes view (key 4).
public class InitOrder {
    public static void main(String[] args) {
        // javac copies a constant: nothing loads.
        System.out.println(Child.LIMIT);
        // Parent declares it: Child only loads.
        System.out.println(Child.count);
        new Child();
    }
}

class Parent {
    static int count = 7;
    static { System.out.println("Parent"); }
}

class Child extends Parent {
    static final int LIMIT = 100;
    static int early = twice(); // late is still 0
    static int late = 21;
    static { System.out.println(early); }

    static int twice() { return 2 * late; }
}
