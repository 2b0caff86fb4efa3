import java.util.*;

/* A little of everything that makes a picture hard to lay out. */
public class Crowded {
    static final class Node {
        int value;
        Node next;
        Node(int value, Node next) { this.value = value; this.next = next; }
    }

    record 学生(String 姓名, double 平均成绩) {}

    static class AnExceptionWithAnUnreasonablyLongName extends RuntimeException {
        AnExceptionWithAnUnreasonablyLongName(String message) { super(message); }
    }

    static long first = Long.MIN_VALUE, second, third, fourth, fifth;
    static Node kept;

    static int descend(int depth, long total) {
        if (depth == 0) throw new AnExceptionWithAnUnreasonablyLongName("到底了: " + total);
        return descend(depth - 1, total + depth) + 1;
    }

    public static void main(String[] args) {
        double tiny = -Double.MIN_NORMAL, aVariableWithAnUnreasonablyLongName = tiny * Math.PI;
        int[] numbers = {5, 3, 8, 1, 9, 2, 7, 4, 6, 0};
        long[] large = new long[1000];
        large[500] = first / 3;
        List<学生> 名单 = new ArrayList<>();
        名单.add(new 学生("张三", 91.5));
        名单.add(new 学生("李四", 78.25));
        Map<String, Integer> ages = new HashMap<>();
        ages.put("Ada", 36);
        名单.forEach(each -> System.out.printf("%s\t%.1f%n", each.姓名(), each.平均成绩()));
        for (int i = 0; i < 400; i++) {
            Node node = new Node(i, kept);
            if (i % 3 != 0) kept = node;
        }
        try {
            descend(60, 0);
        } catch (IllegalStateException | ArithmeticException wrong) {
            fifth = 1;
        } catch (RuntimeException caught) {
            System.err.println(caught.getMessage() + " " + aVariableWithAnUnreasonablyLongName);
        }
        System.gc();
        System.out.println("done ".repeat(40));
    }
}
