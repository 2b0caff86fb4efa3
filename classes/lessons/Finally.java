// Which value does count() return?
public class Finally {
    static int count() {
        int x = 1;
        try {
            return x;
        } finally {
            x = 2;
        }
    }

    public static void main(String[] args) {
        System.out.println(count());
    }
}
