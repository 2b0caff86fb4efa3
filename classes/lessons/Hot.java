// A method gets hot, and then a loop.
public class Hot {
    static int square(int n) {
        return n * n;
    }

    static int area(int side) {
        return 6 * square(side);
    }

    public static void main(String[] args) {
        int sum = area(1);
        sum += area(2);
        sum += area(3);
        sum += area(4);
        sum += area(5);
        for (int i = 0; i < 8; i++)
            sum += i;
        System.out.println(sum);
    }
}
