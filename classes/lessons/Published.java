public class Published {
    static class Point {
        int x;
        int y;

        Point() {
            x = 3;
            y = 4;
        }
    }

    static volatile Point shared;

    static void read() {
        Point p = shared;
        if (p == null) return;
        int x = p.x, y = p.y;
    }

    public static void main(String[] args) {
        new Thread(Published::read,
            "reader").start();
        shared = new Point();
    }
}
