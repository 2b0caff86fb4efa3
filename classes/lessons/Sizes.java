// A large array, a larger one, and a
// point that never leaves its method.
public class Sizes {
    static class Point { int x, y; }

    static int area() {
        Point corner = new Point();
        corner.x = corner.y = 3;
        return corner.x * corner.y;
    }

    public static void main(String[] args) {
        area();
        byte[] large = new byte[12 << 20];
        byte[] huge = new byte[20 << 20];
    }
}
