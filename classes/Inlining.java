// Five calls become one frame and a few
// machine instructions. See the Compiler
// view (key 7), and try -XX:-Inline.
public class Inlining {
    static class Point {
        int x = 3, y = 4;
        int getX() { return x; }
        int getY() { return y; }
    }

    static int square(int n) {
        return n * n;
    }

    static int norm(Point p) {
        int xx = square(p.getX());
        return xx + square(p.getY());
    }

    public static void main(String[] args) {
        Point p = new Point();
        int sum = norm(p) + norm(p) + norm(p);
        sum += norm(p);
        sum += norm(p);
        System.out.println(sum);
    }
}
