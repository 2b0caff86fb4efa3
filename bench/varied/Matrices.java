// Nested loops over arrays of arrays of doubles.
public class Matrices {
    public static void main(String[] args) {
        int n = 300;
        double[][] a = new double[n][n], b = new double[n][n], c = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                a[i][j] = (i + j) % 7;
                b[i][j] = 1.0 / (1 + i + j);
            }
        }
        for (int round = 0; round < 2; round++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
        System.out.println(c[17][42]);
    }
}
