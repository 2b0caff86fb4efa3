// No Circle is ever made.
public class Verified {
    public static void main(String[] args) {
        Drawing.open();
    }
}

class Drawing {
    static void open() {}

    static Shape neverCalled() {
        return new Circle();
    }
}

class Shape {}
class Circle extends Shape {}
