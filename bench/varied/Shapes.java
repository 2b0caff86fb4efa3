// Virtual and interface calls with several receivers, getters, and casts.
public class Shapes {
    interface Shape { double area(); }

    abstract static class Polygon implements Shape {
        abstract int sides();
    }

    record Circle(double radius) implements Shape {
        public double area() { return Math.PI * radius() * radius(); }
    }

    static class Square extends Polygon {
        int sides() { return 4; }
        public double area() { return 2.25; }
    }

    static class Triangle extends Polygon {
        int sides() { return 3; }
        public double area() { return 0.5 * sides(); }
    }

    public static void main(String[] args) {
        Shape[] shapes = new Shape[1000];
        for (int i = 0; i < shapes.length; i++)
            shapes[i] = i * i % 7 < 2 ? new Circle(i) : i % 2 == 0 ? new Square() : new Triangle();
        double total = 0;
        for (int round = 0; round < 6000; round++) {
            for (Shape shape : shapes) total += shape.area() + (shape instanceof Polygon p ? p.sides() : 0);
        }
        System.out.println(total);
    }
}
