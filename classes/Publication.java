// The reader gets the object by a race.
// Pick it at the read of shared (key N):
// only its final field is sure to be set.
public class Publication {
    static class Point {
        final int x;
        int y;

        Point() {
            x = 3;
            y = 4;
        }
    }

    static Point shared;

    static void read() {
        Point p = shared;
        if (p == null) return;
        int x = p.x, y = p.y;
        System.out.println(x + ", " + y);
    }

    public static void main(String[] args) {
        new Thread(Publication::read,
            "reader").start();
        shared = new Point();
    }
}
