import java.util.*;
import java.util.function.*;

/** One of each kind of line that students write. Statements.txt has what is said about them. */
public class Statements {
    enum Suit { HEARTS, SPADES }

    record Point(int x, int y) {}

    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static class Stack {
        int[] items = new int[3];
        int size;

        void push(int item) {
            items[size++] = item;
        }
    }

    interface Shape { double area(); }

    static class Square implements Shape {
        public double area() { return 4; }
    }

    static int total;

    static void numbers() {
        int a = 7, b = 2;
        a += b * 3;
        double half = a / b + 0.5;
        long big = (long) a << 33;
        int cut = (int) half;
        char letter = 'c';
        int place = letter - 'a';
        boolean isOdd = a % 2 == 1;
        int most = a > b ? a : b;
        total++;
        total = total * 1;
        if (isOdd && letter >= 'a') b = -(a - b);
        if (a < 0 || b < 0) total--;
        double nan = Math.sqrt(-1);
        if (nan < 1) total = 9;
    }

    static void loops() {
        int[] values = {3, 1, 2};
        for (int i = 0; i < 2; i++) {
            values[i + 1] += values[i];
        }
        int k = 0;
        while (k < 3 && values[k] < 4) k++;
        do {
            k--;
        } while (k >= 0);
        for (int value : values) {
            if (value == 3) continue;
            break;
        }
        int[][] grid = new int[2][2];
        grid[k + 2][0] = values[++k];
        for (String word : List.of("a")) total += word.length();
    }

    static void objects() {
        Node list = new Node(9, null);
        list.next = new Node(7, null);
        if (list.next != null) list = list.next;
        Stack stack = new Stack();
        stack.push(5);
        Shape shape = new Square();
        if (shape instanceof Square) total = (int) shape.area();
        Point point = new Point(1, 2);
        point.x();
    }

    static void library() {
        String name = "Ann";
        name += total + "!";
        name.toUpperCase();
        Integer small = 5, large = 1000, other = 1000;
        if (large == other) total = small;
        List<String> names = new ArrayList<>();
        names.add(name);
        Map<String, Integer> ages = new HashMap<>();
        ages.put("Bob", 40);
        int age = ages.get("Bob");
        StringBuilder text = new StringBuilder();
        text.append(age).append('x');
        int[] digits = {2, 1};
        Arrays.sort(digits);
        System.out.println("age " + age);
        System.out.printf("%d %s%n", age, name);
        if (!names.isEmpty()) names.forEach(each -> total += each.length());
        IntUnaryOperator twice = n -> n * 2;
        age = twice.applyAsInt(age);
    }

    static void switches(String command, Suit suit) {
        switch (command) {
            case "add":
                total = 1;
                break;
            default:
                total = 2;
        }
        total = switch (suit) {
            case HEARTS -> 3;
            case SPADES -> 4;
        };
        synchronized (Statements.class) {
            assert total > 0;
        }
    }

    static int divide(int a, int b) {
        if (a < 0) throw new IllegalArgumentException("negative");
        return a / b;
    }

    static void failures() {
        try {
            divide(1, 0);
        } catch (ArithmeticException e) {
            total = 0;
        }
        try {
            try {
                divide(-1, 1);
            } finally {
                total++;
            }
        } catch (RuntimeException e) {
            int[] none = {};
            none[total] = 1;
        }
    }

    public static void main(String[] args) {
        numbers();
        loops();
        objects();
        library();
        switches("add", Suit.SPADES);
        failures();
    }
}
