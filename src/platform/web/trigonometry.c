/* Emscripten's sin, cos and tan miss the nearest double for some arguments in a hundred, where GNU's and
 * HotSpot's hardly ever do. These take their place, and sum the Taylor series with twice a double's digits.
 */
#include "platform/web/trigonometry.h"

#include "platform/basics.h"

/* A number as a sum. `low` is what rounding `high` has left over. */
typedef struct {
    double high, low;
} Wide;

/* The first must not be the smaller. */
static Wide wide_of(double large, double small) {
    double sum = large + small;
    return (Wide){sum, large - sum + small};
}

static Wide add(Wide large, Wide small) {
    Wide sum = wide_of(large.high, small.high);
    return wide_of(sum.high, sum.low + large.low + small.low);
}

static Wide negate(Wide x) {
    return (Wide){-x.high, -x.low};
}

/* Dekker's way: the halves of two doubles have exact products. */
static Wide halves_of(double x) {
    double scaled = x * (0x1p27 + 1), high = scaled - (scaled - x);
    return (Wide){high, x - high};
}

static Wide multiply(Wide x, Wide y) {
    Wide a = halves_of(x.high), b = halves_of(y.high);
    double product = x.high * y.high;
    double error = a.high * b.high - product + a.high * b.low + a.low * b.high + a.low * b.low;
    return wide_of(product, error + x.high * y.low + x.low * y.high);
}

/* The sum of (-square)^k / (2k + first)!, for a first of 0 or 1. Only its leading terms need all the digits.
 */
static Wide series(Wide square, int first) {
#define OVER(n) \
    { (double)(1.0L / (n)), (double)(1.0L / (n) - (double)(1.0L / (n))) }
    static const Wide leading[] = {OVER(1),   OVER(1),   OVER(2),    OVER(6),     OVER(24),
                                   OVER(120), OVER(720), OVER(5040), OVER(40320), OVER(362880)};
    enum { LAST_LEADING = 8, LAST = 22 };
    double tail = 0;
    for (int n = LAST + first; n > LAST_LEADING + first; n -= 2)
        tail = (1 - tail) * square.high / (n * (n - 1));
    Wide sum = multiply(leading[LAST_LEADING + first], wide_of(1, -tail));
    for (int n = LAST_LEADING + first - 2; n >= 0; n -= 2)
        sum = add(leading[n], negate(multiply(square, sum)));
    return sum;
}

/* Of x + quarters * pi/2. */
static Wide sine(double x, int quarters) {
    double rest[2] = {x, 0};
    if (!(fabs(x) <= M_PI_4)) quarters += __rem_pio2(x, rest);
    Wide angle = {rest[0], rest[1]}, square = multiply(angle, angle);
    Wide size = quarters & 1 ? series(square, 0) : multiply(angle, series(square, 1));
    return quarters & 2 ? negate(size) : size;
}

#define OWN_SINE 0x1p-27 /* a smaller angle is its own sine and tangent, with the sign of its zero */

double sin(double x) {
    return fabs(x) < OWN_SINE ? x : sine(x, 0).high;
}

double cos(double x) {
    return sine(x, 1).high;
}

double tan(double x) {
    if (fabs(x) < OWN_SINE) return x;
    Wide above = sine(x, 0), below = sine(x, 1);
    double guess = above.high / below.high;
    Wide reached = multiply((Wide){guess, 0}, below);
    return guess + (above.high - reached.high + above.low - reached.low) / below.high;
}
