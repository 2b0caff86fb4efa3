public class ByValue {
    static class Box { int n; }

    static void bump(int n) {
        n++;
    }
    static void fill(Box box) {
        box.n = 5;
    }
    static void swap(Box x, Box y) {
        Box old = x;
        x = y;
        y = old;
    }

    public static void main(String[] args) {
        int count = 1;
        Box a = new Box(), b = new Box();
        bump(count);
        fill(a);
        swap(a, b);
    }
}
