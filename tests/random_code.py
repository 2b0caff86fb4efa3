"""Writes Java programs of random statements that run hot, and now and then throw in mid-expression."""
import random

FRAME = """public class RandomCode {
    static int[] sharedInts = {3, 1, 4, 1, 5, 9, 2, 6};
    static long sharedLong;
    static double sharedDouble;
    static boolean sharedFlag;
    int anInt; long aLong; double aDouble; boolean aFlag; RandomCode next = this;
    int[] ints = sharedInts.clone();

    int getInt() { return anInt; }
    RandomCode getNext() { return next; }
    private int mix(int a, int b) { return a > b ? a - b : a + b; }
    static int half(int a) { return a / 2 + 1; }

%s
    public static void main(String[] args) {
        for (int round = 0; round < 400; round++) {
            RandomCode o = new RandomCode();
            if (round %% 37 == 36) o.next = null;
            int[][] grid = {{1, 2, 3}, {4, 5, 6, 7}, round %% 41 == 40 ? null : new int[4], {8, 9, 0, 1}};
            double[][] reals = {{0.5, -1, 2, 1e9}, {3, 0, 0.1, 7}, {1, 2, 3, 4}, {-0.0, 8, 9}};
%s
        }
    }
}
"""

METHOD = """    static String run%d(RandomCode o, int[][] grid, double[][] reals, int i, int j) {
        long p = i * 77777777777L, q = j;
        double x = i / 7.0, y = j - 0.3;
        int[] row = grid[1];
        byte[] bytes = {1, 0, -3, 0};
        String fault = "";
        try {
%s
        } catch (RuntimeException e) {
            fault = e.getClass().getName() + e.getStackTrace()[0].getLineNumber();
        }
        return fault + i + j + " " + p + q + " " + x + " " + y + o.anInt + o.aLong + " " + o.aDouble;
    }
"""

# Each capital in braces is replaced in turn: an Int, a Long, a Double, a Boolean, an indeX or a Statement.
LEAVES = {
    "I": ["i", "j", "3", "o.anInt", "row.length - 1", "o.next.getInt()", "o.getNext().ints.length"],
    "L": ["p", "q", "5L", "o.aLong", "sharedLong"],
    "D": ["x", "y", "1.5", "o.aDouble", "o.next.aDouble", "sharedDouble"],
    "B": ["o.aFlag", "!o.aFlag", "sharedFlag", "o.next != null", "o.next == null"],
    "X": ["i & 3", "j & 1", "(i & 1) + 1", "(j & 3 | 1) - 1", "2"],
    "S": ["i++;", "j -= 2;", "o.aFlag = !o.aFlag;", "sharedFlag = i > j;"],
}
BRANCHES = {
    "I": ["{I} + {I}", "{I} - {I}", "({I} + {I}) % ({I} | 1)", "{I} * {I}", "grid[{X}][{X}]", "row[{X}]",
          "sharedInts[{X}]", "row[row[{X}] & 3]", "bytes[{X}] & 255", "o.mix({I}, {I})", "half({I} - 1)",
          "{B} ? {I} : {I}", "(int) {D}", "(int) {L}"],
    "L": ["{L} + {I}", "{I} & 0xffffffffL", "{L} * {L}", "{L} ^ {L} >>> 7", "(long) row[{X}]"],
    "D": ["{D} + {D}", "{D} - {D}", "{D} * {D}", "{D} / {D}", "{D} - {D} * {D}", "{D} * {D} + {D}", "-{D}",
          "reals[{X}][{X}]", "(double) {I}", "(double) {L}", "{D} % 9"],
    "B": ["{I} < {I}", "row[{X}] > {I}", "{I} < row[{X}]", "{D} <= {D}", "{L} != {L}", "bytes[{X}] == 0"],
    "X": ["{I} & 3", "{I} & 1"],
    "S": ["i = {I};", "j += {I};", "p = {L};", "x = {D};", "y = {D} % 99;", "o.aDouble += {D};",
          "o.next.aDouble = {D};", "sharedDouble = {D} % 5;", "o.aLong = {L};", "sharedLong = {L};",
          "o.anInt = {I};", "row[{X}] = row[{X}];", "row[j++ & 3] = {I};", "reals[{X}][{X}] = {D};",
          "if ({B}) {S} else {S}", "synchronized (o.next) {{ {S} }}",
          "for (int {V} = 0; {V} < 3; {V}++) {S}", "for (int {V} = 2; {V} >= 0; {V}--) {S}",
          "for (int {V} = 0; {V} < row.length; {V}++) {S}"],
}


def expand(dice, kind, depth):
    class Parts:
        def __getitem__(self, key):
            return f"k{depth}" if key == "V" else expand(dice, key, depth - 1)

    is_leaf = depth <= 0 or (kind != "S" and dice.random() < 0.3)
    text = dice.choice((LEAVES if is_leaf else BRANCHES)[kind]).format_map(Parts())
    return text if kind == "S" else f"({text})"


def random_program(seed, method_count=40):
    dice = random.Random(seed)
    bodies = ["\n".join(" " * 12 + expand(dice, "S", 3) for _ in range(6)) for _ in range(method_count)]
    calls = [f"System.out.println(run{n}(o, grid, reals, round, round / 3));" for n in range(method_count)]
    return FRAME % ("\n".join(METHOD % pair for pair in enumerate(bodies)), "\n".join(calls))
