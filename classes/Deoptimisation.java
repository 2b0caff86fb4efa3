// The compiler bets that every shape is a
// Square. Then comes a Line. See the
// Compiler view (key 7).
public class Deoptimisation {
    interface Shape { int area(int size); }

    static class Square implements Shape {
        public int area(int n) { return n * n; }
    }

    static class Line implements Shape {
        public int area(int n) { return 0; }
    }

    static int paint(Shape shape, int size) {
        int coats = 2;
        return coats * shape.area(size);
    }

    static int cost(Shape shape, int size) {
        int price = size + 10;
        return price * paint(shape, size);
    }

    public static void main(String[] args) {
        Shape a = new Square(), b = new Line();
        int sum = cost(a, 1) + cost(a, 2);
        sum += cost(a, 3) + cost(a, 4);
        sum += cost(a, 5) + cost(a, 6);
        sum += cost(b, 7);
        sum += cost(a, 1) + cost(b, 2);
        sum += cost(a, 3) + cost(b, 4);
        sum += cost(a, 5) + cost(b, 6);
        System.out.println(sum);
    }
}
