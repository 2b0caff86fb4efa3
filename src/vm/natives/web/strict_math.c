/* java.lang.StrictMath on JDK 17, where there is no libjava.so to call. It must give fdlibm's results to the
 * last bit. Emscripten's libm descends from fdlibm, and serves where it still does. The others are written
 * out here: their coefficients, their ranges and the order of their operations are what defines the results.
 */
#include "vm/natives/strict_math.h"

#include "platform/web/trigonometry.h"
#include "vm/natives/tables.h"

#define LN2_HIGH 6.93147180369123816490e-01
#define LN2_LOW 1.90821492927058770002e-10

/* Ranges are told apart by the upper half of a double's bits, without the sign. */
static uint32_t top_of(double x) {
    return (uint32_t)(slot_double(x).bits >> 32) & INT32_MAX;
}

static double with_top(uint32_t top) {
    return (Slot){.bits = (uint64_t)top << 32}.d;
}

/* c[0] + x * (c[1] + x * ...) */
#define POLYNOMIAL(x, ...) \
    horner(x, (const double[]){__VA_ARGS__}, G_N_ELEMENTS(((const double[]){__VA_ARGS__})))

static double horner(double x, const double *coefficients, size_t count) {
    double sum = coefficients[--count];
    while (count > 0) sum = coefficients[--count] + x * sum;
    return sum;
}

/* ---- Circular functions ---- */

#define TOP_OF_QUARTER_PI 0x3fe921fb
#define NEGLIGIBLE_ANGLE 0x1p-27

static double sine_near_zero(double x, double tail, bool has_tail) {
    const double cubic = -1.66666666666666324348e-01;
    if (fabs(x) < NEGLIGIBLE_ANGLE) return x;
    double square = x * x, cube = square * x;
    double rest =
        POLYNOMIAL(square, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
                   2.75573137070700676789e-06, -2.50507602534068634195e-08, 1.58969099521155010221e-10);
    if (!has_tail) return x + cube * (cubic + square * rest);
    return x - ((square * (0.5 * tail - cube * rest) - tail) - cube * cubic);
}

/* From 0.3 on, a round number near x * x / 2 is taken from both sides of the subtraction. */
static double cosine_near_zero(double x, double tail) {
    if (fabs(x) < NEGLIGIBLE_ANGLE) return 1;
    double square = x * x;
    double rest = square * POLYNOMIAL(square, 4.16666666666666019037e-02, -1.38888888888741095749e-03,
                                      2.48015872894767294178e-05, -2.75573143513906633035e-07,
                                      2.08757232129817482790e-09, -1.13596475577881948265e-11);
    uint32_t top = top_of(x);
    double shift = top < 0x3fd33333 ? 0 : top > 0x3fe90000 ? 0.28125 : with_top(top) / 4;
    return (1 - shift) - ((0.5 * square - shift) - (square * rest - x * tail));
}

/* As __rem_pio2. Halfway between two multiples of pi/2, as at 135 degrees, that may choose the other one. */
static int reduce(double x, double rest[2]) {
    int quarters = __rem_pio2(x, rest);
    if (!(fabs(rest[0]) > 0.785) || top_of(x) > 0x413921fb) return quarters;
    int sign = x < 0 ? -1 : 1, n = sign * (top_of(x) < 0x4002d97c ? 1 : (int)(fabs(x) * M_2_PI + 0.5));
    double high = x - n * 1.57079632673412561417e+00, low = n * 6.07710050650619224932e-11;
    if (fabs(x) >= 0x1p16) {
        double before = high, middle = n * 6.07710050630396597660e-11;
        high -= middle;
        low = n * 2.02226624879595063154e-21 - ((before - high) - middle);
    }
    rest[0] = high - low;
    rest[1] = (high - rest[0]) - low;
    return n;
}

/* Of x + quarters * pi/2. */
static double sine(double x, int quarters) {
    double rest[2] = {x, 0};
    bool is_reduced = top_of(x) > TOP_OF_QUARTER_PI;
    if (is_reduced) quarters += reduce(x, rest);
    double size =
        quarters & 1 ? cosine_near_zero(rest[0], rest[1]) : sine_near_zero(rest[0], rest[1], is_reduced);
    return quarters & 2 ? -size : size;
}

static double strict_sin(double x) {
    return sine(x, 0);
}

static double strict_cos(double x) {
    return sine(x, 1);
}

static double strict_tan(double x) {
    if (fabs(x) < NEGLIGIBLE_ANGLE / 2) return x;
    double rest[2] = {x, 0};
    int quarters = top_of(x) > TOP_OF_QUARTER_PI ? reduce(x, rest) : 0;
    return __tan(rest[0], rest[1], quarters & 1);
}

/* Just left of straight up or down, fdlibm's answer lies one digit beyond a right angle. */
static double strict_atan2(double y, double x) {
    bool is_upright = x < 0 && isfinite(y) && fabs(y / x) > 0x1p59;
    return is_upright ? copysign(nextafter(M_PI_2, M_PI), y) : atan2(y, x);
}

/* ---- Logarithms. Each takes x as 2^k * (1 + f), with 1 + f between the roots of 1/2 and of 2. ---- */

#define FRACTION_BITS 0xfffff
#define L1 6.666666666666735130e-01
#define L2 3.999999999940941908e-01
#define L3 2.857142874366239149e-01
#define L4 2.222219843214978396e-01
#define L5 1.818357216161805012e-01
#define L6 1.531383769920937332e-01
#define L7 1.479819860511658591e-01

static bool has_logarithm(double x) {
    return x > 0 && isfinite(x);
}

static double strict_log(double x) {
    if (!has_logarithm(x)) return log(x);
    int k = ilogb(x);
    uint32_t fraction = top_of(scalbn(x, -k)) & FRACTION_BITS;
    k += fraction >= 0x6a09c;
    double f = scalbn(x, -k) - 1, high = k * LN2_HIGH, low = k * LN2_LOW;
    if (((fraction + 2) & FRACTION_BITS) < 3)
        return high - ((f * f * (0.5 - 0.33333333333333333 * f) - low) - f);

    double s = f / (2 + f), square = s * s, fourth = square * square, half = 0.5 * f * f;
    double rest = square * POLYNOMIAL(fourth, L1, L3, L5, L7) + fourth * POLYNOMIAL(fourth, L2, L4, L6);
    bool is_far_from_one = fraction >= 0x6147a && fraction <= 0x6b851;
    return high - ((is_far_from_one ? half - (s * (half + rest) + low) : s * (f - rest) - low) - f);
}

static double strict_log10(double x) {
    if (!has_logarithm(x)) return log(x);
    int k = ilogb(x);
    k += k < 0;
    return (k * 3.69423907715893078616e-13 + 4.34294481903251816668e-01 * strict_log(scalbn(x, -k))) +
           k * 3.01029995663611771306e-01;
}

static double strict_log1p(double x) {
    if (!has_logarithm(1 + x) || fabs(x) < 0x1p-54) return log1p(x);
    if (fabs(x) < 0x1p-29) return x - x * x * 0.5;
    int k = 0;
    double f = x, lost = 0; /* by rounding 1 + x */
    bool is_near_power = false;
    if (top_of(x) >= (x > 0 ? 0x3fda827a : 0x3fd2bec4)) {
        double whole = x < 0x1p53 ? 1 + x : x;
        k = ilogb(whole);
        if (x < 0x1p53) lost = (k > 0 ? 1 - (whole - x) : x - (whole - 1)) / whole;
        uint32_t fraction = top_of(whole) & FRACTION_BITS;
        k += fraction >= 0x6a09e;
        is_near_power = fraction == 0 || fraction > FRACTION_BITS - 3;
        f = scalbn(whole, -k) - 1;
    }
    double high = k * LN2_HIGH, low = k ? k * LN2_LOW + lost : 0, half = 0.5 * f * f;
    if (is_near_power) return high - ((half * (1 - 0.66666666666666666 * f) - low) - f);
    double s = f / (2 + f), square = s * s;
    return high - ((half - (s * (half + square * POLYNOMIAL(square, L1, L2, L3, L4, L5, L6, L7)) + low)) - f);
}

/* ---- Hyperbolic functions ---- */

#define TOP_OF_HALF_LN2 0x3fd62e43
#define SAME_AS_EXPONENTIAL 22 /* from here on, exp(-x) is lost beside exp(x) */

/* For an x from ln(2) / 2 up to that of the largest double. */
static double exponential(double x) {
    int k = top_of(x) < 0x3ff0a2b2 ? 1 : (int)(1.44269504088896338700e+00 * x + 0.5);
    double high = x - k * LN2_HIGH, low = k * LN2_LOW, rest = high - low, square = rest * rest;
    double c = rest - square * POLYNOMIAL(square, 1.66666666666666019037e-01, -2.77777777770155933842e-03,
                                          6.61375632143793436117e-05, -1.65339022054652515390e-06,
                                          4.13813679705723846039e-08);
    return scalbn(1 - ((low - rest * c / (2 - c)) - high), k);
}

static double half_exponential(double x) {
    if (top_of(x) < 0x40862e42) return 0.5 * exponential(x);
    if (!(x <= 7.10475860073943863426e+02)) return x * INFINITY;
    double root = exponential(0.5 * x);
    return 0.5 * root * root;
}

static double strict_sinh(double x) {
    double size = fabs(x);
    if (size < 0x1p-28) return x;
    if (!(size < SAME_AS_EXPONENTIAL)) return copysign(half_exponential(size), x);
    double t = expm1(size);
    return copysign(0.5, x) * (size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1));
}

static double strict_cosh(double x) {
    double size = fabs(x);
    if (!(size < SAME_AS_EXPONENTIAL)) return half_exponential(size);
    double t = top_of(x) < TOP_OF_HALF_LN2 ? expm1(size) : exponential(size);
    return top_of(x) < TOP_OF_HALF_LN2 ? 1 + t * t / (2 * (1 + t)) : 0.5 * t + 0.5 / t;
}

static double strict_tanh(double x) {
    double size = fabs(x);
    if (size < 0x1p-55) return x;
    if (size >= SAME_AS_EXPONENTIAL) return copysign(1, x);
    double t = expm1(size < 1 ? -2 * size : 2 * size);
    return copysign(size < 1 ? -t / (t + 2) : 1 - 2 / (t + 2), x);
}

/* ---- The natives ---- */

/* clang-format off */
#define FUNCTIONS(UNARY, BINARY) \
    UNARY(sin, strict_sin) UNARY(cos, strict_cos) UNARY(tan, strict_tan) \
    UNARY(asin, asin) UNARY(acos, acos) UNARY(atan, atan) BINARY(atan2, strict_atan2) \
    UNARY(sinh, strict_sinh) UNARY(cosh, strict_cosh) UNARY(tanh, strict_tanh) \
    UNARY(log, strict_log) UNARY(log10, strict_log10) UNARY(log1p, strict_log1p) UNARY(expm1, expm1) \
    UNARY(sqrt, sqrt) BINARY(IEEEremainder, remainder)
/* clang-format on */

#define DEFINE(name, result)                           \
    static bool call_##name(NativeCall *call) {        \
        return return_slot(call, slot_double(result)); \
    }
#define DEFINE_UNARY(name, function) DEFINE(name, function(call->args[0].d))
#define DEFINE_BINARY(name, function) DEFINE(name, function(call->args[0].d, call->args[2].d))
FUNCTIONS(DEFINE_UNARY, DEFINE_BINARY)

#define UNARY_ROW(name, function) {#name "(D)D", call_##name},
#define BINARY_ROW(name, function) {#name "(DD)D", call_##name},
const Native strict_math_natives[] = {FUNCTIONS(UNARY_ROW, BINARY_ROW){0}};

bool strict_math_open(G_GNUC_UNUSED const char *java_home) {
    return true;
}
