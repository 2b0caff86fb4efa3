// A variable holds a reference, and
// never the object itself.
public class References {
    static class Point { int x; }

    static void replace(Point p) {
        p = new Point();
        p.x = 99;
    }

    public static void main(String[] args) {
        Point a = new Point();
        Point b = a;
        b.x = 7;
        replace(a);
        Point[] row = new Point[2];
        row[0] = a;
        a = b = null;
    }
}
