// Double arithmetic on local variables, with a branch that is hard to foretell.
public class Mandelbrot {
    public static void main(String[] args) {
        long total = 0;
        for (int row = 0; row < 600; row++) {
            for (int column = 0; column < 600; column++) {
                double re = column / 200.0 - 2, im = row / 200.0 - 1.5, x = 0, y = 0;
                int steps = 0;
                for (; steps < 400 && x * x + y * y <= 4; steps++) {
                    double next = x * x - y * y + re;
                    y = 2 * x * y + im;
                    x = next;
                }
                total += steps;
            }
        }
        System.out.println(total);
    }
}
