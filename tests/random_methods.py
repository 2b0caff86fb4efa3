"""Writes Java programs of random methods for the compiler: edges of arithmetic, arrays, exceptions, objects
that need not exist, and calls that turn polymorphic once they have been compiled."""
import random

FRAME = """public class RandomMethods {
    static final int[] INTS = {0, 1, -1, 2, 7, 31, 32, 33, 64, -128, 255, 65536, -1 >>> 1, 1 << 31, -7, 3};
    static final long[] LONGS = {0, 1, -1, 63, 1L << 32, -1L << 31, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REALS = {0, -0.0, 0.5, -2.5, 3e9, -1e19, Double.NaN, Double.POSITIVE_INFINITY};
    static final int LIMIT = Integer.parseInt("5");
    static int sharedInt;
    static long sharedLong;
    static float sharedFloat;
    static Object sharedObject = "";

    interface Op { int apply(int a, long b); }

    static class Shape implements Op {
        int size = 3; short small; char letter; byte tiny; boolean flag; long big; double real;
        Shape next = this;
        int area(int a) { return size * a + 1; }
        double weight(double a, Pair p) { return a + p.first; }
        Shape self() { return this; }
        synchronized int locked(int a) { return size += a & 3; }
        public int apply(int a, long b) { return a + (int) b; }
    }

    static class Ring extends Shape {
        int area(int a) { return 100 / (a & 15); }
        public int apply(int a, long b) { return a ^ (int) (b >> 3); }
    }

    static class Cone extends Ring {
        double weight(double a, Pair p) { sharedObject = p; return a * p.second; }
        Shape self() { return next; }
    }

    static final class Pair {
        int first; long second; Pair inner;
        Pair(int first, long second) { this.first = first; this.second = second; }
        Pair with(Pair other) { inner = other; return this; }
        int sum(int a) { return first + (int) second + a; }
        int via(Shape s, int a) { int kept = first++; return kept + s.area(a) + first; }
    }

    static final Op[] OPS = {(a, b) -> a - (int) b, (a, b) -> a %% (int) b, RandomMethods::depth};

    static int depth(int a, long b) { return (a & 7) == 0 ? (int) b : depth(a - 1, b * 3) + 1; }
    static int checked(int a) { if (a %% 11 == 5) throw new IllegalStateException(); return a; }
    static int guarded(int[] a, int i) { try { return a[i]; } catch (RuntimeException e) { return -1; } }
    static long hash(long h, long value) { return h * 1000003 + value; }
    static long bits(double value) { return Double.doubleToLongBits(value); }
    static Shape make(String name) throws Exception {
        return (Shape) Class.forName("RandomMethods$" + name).getDeclaredConstructor().newInstance();
    }

%s
    public static void main(String[] args) throws Exception {
        long[] sums = new long[%d];
        for (int round = 0; round < %d; round++) {
            int stage = round * 8 / %d;
            Shape s = stage < 3 || round %% 3 == 0 ? new Shape() : make(stage < 5 ? "Ring" : "Cone");
            if (stage > 5 && round %% 7 == 0) s.next = null;
            Op op = stage < 2 ? OPS[0] : stage < 4 || round %% 2 == 0 ? OPS[round %% 3] : s;
            int i = round %% 2 == 0 ? INTS[round / 2 %% 16] : round * 0x9e3779b9, j = INTS[round / 3 %% 16];
%s
            if (round %% 16 == 15) System.out.println(java.util.Arrays.toString(sums));
        }
        System.err.println(System.nanoTime());
    }
}
"""

METHOD = """    static long run%d(Shape s, Op op, int i, int j, long p, double x) {
        int k = 1; long q = j, h = 0; float f = i; double y = 0.25;
        int[] ints = INTS.clone(); long[] longs = LONGS.clone(); double[] reals = REALS.clone();
        byte[] bytes = new byte[9]; char[] chars = {'a', 0xffff, 0}; short[] shorts = new short[4];
        boolean[] flags = new boolean[4]; float[] floats = new float[4];
        Object[] objects = j == 7 ? new Shape[4] : new Object[4];
        Pair pair = new Pair(i, p);
%s
        for (int n = 0; n < 4; n++) {
            h = hash(h, ints[n] + longs[n] + bits(reals[n]) + bytes[n] + shorts[n] + bits(floats[n]));
            h = hash(h, (flags[n] ? 1 : 0) + (objects[n] == null ? 0 : 2) + chars[n %% 3]);
        }
        h = hash(hash(h, s.size + s.small + s.letter + s.tiny + s.big + bits(s.real)), pair.sum(0));
        return hash(hash(hash(h, i + 31 * j + k), p ^ q * 3), bits(x) + bits(y) * 5 + bits(f));
    }
"""

ATTEMPT = """        try {
            %s
        } catch (RuntimeException e) {
            h = hash(h, e.getClass().getName().hashCode() + e.getStackTrace().length);
            h = hash(h, e.getStackTrace()[0].getLineNumber());
        }"""

CALL = "            sums[{0}] = hash(sums[{0}], run{0}(s, op, i, j, LONGS[round % 8], REALS[round / 5 % 8]));"

# Each capital in braces is replaced in turn: an Int, a Long, a Float, a Double, a Boolean, an Object, an
# indeX, a Constant or a Statement. V is the variable of the loop that the text opens, and W that of the one
# around it.
LEAVES = {
    "I": ["i", "j", "k", "{C}", "{W}", "s.size", "s.small", "s.letter", "s.tiny", "sharedInt", "LIMIT",
          "pair.first", "ints.length"],
    "L": ["p", "q", "{C}L", "s.big", "sharedLong", "pair.second", "Long.MIN_VALUE", "0x123456789abL"],
    "F": ["f", "1.5f", "-0.0f", "sharedFloat", "Float.NaN"],
    "D": ["x", "y", "s.real", "0.1", "-3.0", "1e300"],
    "B": ["s.flag", "s.next == null", "i < j", "op instanceof Shape", "s.next == s"],
    "O": ["s", "op", "s.next", "sharedObject", "null", "ints", '"text"'],
    "X": ["i & 3", "j >>> 30", "{W}", "1", "k % 4", "{W} & 1"],
    "C": ["0", "1", "2", "3", "-1", "7", "8", "10", "-5", "31", "32", "63", "1000000007", "2147483647",
          "-2147483648", "65536", "641"],
    "S": ["i++;", "k -= 2;", "s.flag = !s.flag;", "h = hash(h, {I});", "q += {I};", "pair.first += {I};",
          "if (i > j) k = j;", "if (p < q) {{ p = q; j++; }}",
          "{{ int t = i; i = j; j = k; k = t; }}", "{{ double t = x; x = y; y = t; }}"],
}
BRANCHES = {
    "I": ["{I} + {I}", "{I} - {I}", "{I} * {I}", "{I} / {I}", "{I} % {I}", "{I} / {C}", "{I} % {C}",
          "{I} * {C}", "{I} << {I}", "{I} >> {I}", "{I} >>> {I}", "{I} & {I}", "{I} | {I}", "{I} ^ {I}",
          "-{I}", "(byte) {I}", "(char) {I}", "(short) {I}", "(int) {L}", "(int) {F}", "(int) {D}",
          "ints[{X}]", "ints[{I} & 15]", "bytes[{X}]", "chars[{X}]", "shorts[{X}]", "{B} ? {I} : {I}",
          "s.area({I})", "s.next.area({I})", "s.self().size", "op.apply({I}, {L})", "s.locked({I})",
          "checked({I})", "guarded(ints, {I})", "depth({I}, {L})", "pair.sum({I})", "pair.via(s, {I})",
          "new Pair({I}, {L}).sum(s.area({I}))",
          "new Pair(op.apply({I}, 2), 1).with(new Pair({I}, 3)).inner.via(s, {I})", "i++", "k += {I}",
          "new int[] {{{I}, s.area({I})}}[0]", "new int[{I} % 9].length", "Math.min({I}, {I})",
          "Long.compare({L}, {L})", "((Shape) (Object) {O}).size", '("" + {I}).length()',
          "Float.floatToIntBits({F})"],
    "L": ["{L} + {L}", "{L} - {L}", "{L} * {L}", "{L} / {L}", "{L} % {L}", "{L} / {C}", "{L} % {C}",
          "{L} / 0x7fffffffffffffffL", "{L} % 10000000000L", "{L} << {I}", "{L} >> {I}", "{L} >>> {I}",
          "{L} & {L}", "{L} | {L}", "{L} ^ {L}", "-{L}", "(long) {I}", "(long) {F}", "(long) {D}",
          "longs[{X}]", "{B} ? {L} : {L}", "longs[{X}]++", "s.big = {L}", "bits({D})"],
    "F": ["{F} + {F}", "{F} - {F}", "{F} * {F}", "{F} / {F}", "{F} % {F}", "-{F}", "(float) {I}",
          "(float) {L}", "(float) {D}", "floats[{X}]", "{B} ? {F} : {F}"],
    "D": ["{D} + {D}", "{D} - {D}", "{D} * {D}", "{D} / {D}", "{D} % {D}", "-{D}", "(double) {I}",
          "(double) {L}", "(double) {F}", "reals[{X}]", "Math.sqrt({D})", "Math.abs({D})",
          "s.weight({D}, pair)", "{D} + s.weight({D}, new Pair({I}, 5))", "{B} ? {D} : {D}"],
    "B": [*(f"{{{kind}}} {sign} {{{kind}}}" for kind in "ILFD" for sign in ("<", "<=", "==", "!=", ">",
          ">=")), "{B} && {B}", "{B} || {B}", "!{B}", "flags[{X}]", "(Object) {O} instanceof Ring",
          "(Object) {O} instanceof Op", "(Object) {O} == {O}"],
    "O": ["objects[{X}]", "{B} ? (Object) {O} : {O}", "s.self()"],
    "X": ["{I} & 3", "{I} % 5"],
    "S": ["i = {I};", "j += {I};", "k = {I};", "p = {L};", "q ^= {L};", "f = {F};", "x = {D};", "y += {D};",
          "s.size = {I};", "s.next.small += {I};", "s.letter = (char) {I};", "s.tiny ^= {I};",
          "s.real = {D};", "sharedInt = {I};", "sharedLong = {L};", "sharedFloat = {F};",
          "sharedObject = {O};", "ints[{X}] = {I};", "ints[k++ & 7] += {I};", "longs[{X}] = {L};",
          "reals[{X}] = {D};", "bytes[{X}] = (byte) {I};", "chars[{X}]--;", "shorts[{X}] = (short) {I};",
          "flags[{X}] = {B};", "floats[{X}] = {F};", "objects[{X}] = {O};", "pair.second = {L};",
          "System.arraycopy(ints, {X}, ints, {X}, {I} % 14);", "h = hash(h, {L});",
          *["if ({B}) {{ {S} }} else {{ {S} }}", "if ({B}) {{ {S} {S} }}",
            "for (int {V} = 0; {V} < 5; {V}++) {{ {S} {S} {S} }}",
            "for (int {V} = {I} % 3; {V} < bytes.length; {V}++) {{ bytes[{V}] += {I}; {S} }}",
            "for (int {V} = 3; {V} >= 0; {V}--) {{ {S} if ({B}) continue; {S} if ({B}) break; }}",
            "{{ int {V} = 0; do {{ {S} {S} }} while (++{V} < 3 && {B}); }}",
            "synchronized (s.next) {{ {S} }}", "try {{ {S} }} finally {{ {S} }}",
            "try {{ {S} }} catch (ArithmeticException {V}e) {{ {S} }}",
            "switch ({I} & 7) {{ case 0: {S} case 1: case 4: {S} break; case 2: {S} case 3: default: }}",
            "switch ((int) {I}) {{ case -7: {S} break; case 0: case 64: {S} case 255: case 65536: }}"] * 2],
}


def expand(dice, kind, depth, counter="k"):
    own = f"n{depth}"

    class Parts:
        def __getitem__(self, key):
            if key in "VW":
                return own if key == "V" else counter
            return expand(dice, key, depth - 1, own if key == "S" and "int {V}" in template else counter)

    is_leaf = depth <= 0 or kind == "C" or (kind != "S" and dice.random() < 0.25)
    template = dice.choice((LEAVES if is_leaf else BRANCHES)[kind])
    text = template.format_map(Parts())
    return text if kind in "SC" else f"({text})"


def random_program(seed, method_count=30, rounds=320):
    """It prints checksums, and at its end, to stderr, the time."""
    dice = random.Random(seed)
    bodies = ["\n".join(ATTEMPT % expand(dice, "S", 4) for _ in range(5)) for _ in range(method_count)]
    methods = "\n".join(METHOD % pair for pair in enumerate(bodies))
    return FRAME % (methods, method_count, rounds, rounds, "\n".join(map(CALL.format, range(method_count))))
