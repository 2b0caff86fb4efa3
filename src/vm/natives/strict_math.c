/*
 * StrictMath's specification asks for the results of the published fdlibm 5.3 algorithms. That fixes the
 * polynomials below, where each is used, and the order of all roundings: none of these sums may be
 * rearranged.
 */
#include "vm/natives/strict_math.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

/* A constant with twice the precision of a double, as a sum. */
typedef struct {
    double head, tail;
} Wide;

static const Wide HALF_PI = {1.57079632679489655800e+00, 6.12323399573676603587e-17};
static const Wide LN_2 = {6.93147180369123816490e-01, 1.90821492927058770002e-10};
static const Wide LOG10_2 = {3.01029995663611771306e-01, 3.69423907715893078616e-13};

static double horner(double x, const double *coefficients, size_t count) {
    double sum = 0;
    while (count > 0) sum = coefficients[--count] + x * sum;
    return sum;
}

/* The coefficients begin with the constant term. */
#define POLYNOMIAL(x, ...) horner(x, (double[]){__VA_ARGS__}, G_N_ELEMENTS(((double[]){__VA_ARGS__})))

/* A positive number cut to 21 bits, so that its square is exact. */
static double leading_bits(double x) {
    int exponent;
    double fraction = frexp(x, &exponent);
    return ldexp(floor(ldexp(fraction, 21)), exponent - 21);
}

/* asin(x) / x - 1 for x up to a half, given the square of x. */
static double asin_excess(double square) {
    return square *
           POLYNOMIAL(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01,
                      2.01212532134862925881e-01, -4.00555345006794114027e-02, 7.91534994289814532176e-04,
                      3.47933107596021167570e-05) /
           POLYNOMIAL(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
                      -6.88283971605453293030e-01, 7.70381505559019352791e-02);
}

/* Beyond a half, both functions work with half of the angle whose cosine is |x|. */
typedef struct {
    double sine;
    double excess;
    Wide exact_sine;
} HalfAngle;

static HalfAngle half_angle(double x) {
    double square = (1 - fabs(x)) / 2;
    double sine = sqrt(square);
    double head = leading_bits(sine);
    return (HalfAngle){sine, asin_excess(square), {head, (square - head * head) / (sine + head)}};
}

double strict_asin(double x) {
    if (!(fabs(x) < 1)) return asin(x);
    if (fabs(x) < 0.5) return x + x * asin_excess(x * x);
    HalfAngle half = half_angle(x);
    if (fabs(x) >= 0x1.f3333p-1)
        return copysign(HALF_PI.head - (2 * (half.sine + half.sine * half.excess) - HALF_PI.tail), x);
    double small = 2 * half.sine * half.excess - (HALF_PI.tail - 2 * half.exact_sine.tail);
    return copysign(G_PI_4 - (small - (G_PI_4 - 2 * half.exact_sine.head)), x);
}

double strict_acos(double x) {
    if (!(fabs(x) < 1)) return acos(x);
    if (fabs(x) < 0.5) return HALF_PI.head - (x - (HALF_PI.tail - x * asin_excess(x * x)));
    HalfAngle half = half_angle(x);
    if (x < 0) return G_PI - 2 * (half.sine + (half.excess * half.sine - HALF_PI.tail));
    return 2 * (half.exact_sine.head + (half.excess * half.sine + half.exact_sine.tail));
}

/* x - atan(x), for x below 7/16. */
static double atan_shortfall(double x) {
    double square = x * x;
    double fourth = square * square;
    double added =
        POLYNOMIAL(fourth, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
                   6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02);
    double taken =
        POLYNOMIAL(fourth, 1.99999999998764832476e-01, 1.11111104054623557880e-01, 7.69187620504482999495e-02,
                   5.83357013379057348645e-02, 3.65315727442169155270e-02);
    return x * (square * added - fourth * taken);
}

/* The angle is measured from the nearest of a few whose tangents are known. */
double strict_atan(double x) {
    static const struct {
        double serves_below, tangent;
        Wide angle;
    } landmarks[] = {
        {7 / 16.0, 0, {0, 0}},
        {11 / 16.0, 0.5, {4.63647609000806093515e-01, 2.26987774529616870924e-17}},
        {19 / 16.0, 1, {7.85398163397448278999e-01, 3.06161699786838301793e-17}},
        {39 / 16.0, 1.5, {9.82793723247329054082e-01, 1.39033110312309984516e-17}},
    };
    double size = fabs(x);
    Wide known = HALF_PI;
    double rest = -1 / size;
    for (size_t i = 0; i < G_N_ELEMENTS(landmarks); i++)
        if (size < landmarks[i].serves_below) {
            known = landmarks[i].angle;
            rest = (size - landmarks[i].tangent) / (1 + landmarks[i].tangent * size);
            break;
        }
    return copysign(known.head - ((atan_shortfall(rest) - known.tail) - rest), x);
}

double strict_atan2(double y, double x) {
    /* On an axis and at infinity, all libraries agree. */
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y)) return atan2(y, x);
    double angle = strict_atan(fabs(y / x));
    return copysign(x > 0 ? angle : G_PI - (angle - 2 * HALF_PI.tail), y);
}

/* x is (1 + rest) * 2^power, with 1 + rest between the square roots of a half and of two. */
double strict_log(double x) {
    if (!(x > 0) || isinf(x)) return log(x);
    int power;
    double significand = 2 * frexp(x, &power);
    bool is_halved = significand >= 0x1.6a09cp0;
    double rest = (is_halved ? significand / 2 : significand) - 1;
    Wide whole = {(power - !is_halved) * LN_2.head, (power - !is_halved) * LN_2.tail};
    if (significand < 0x1.00001p0 || significand >= 0x1.ffffep0)
        return whole.head - ((rest * rest * (0.5 - rest / 3) - whole.tail) - rest);

    double ratio = rest / (2 + rest);
    double square = ratio * ratio;
    double fourth = square * square;
    double series = square * POLYNOMIAL(fourth, 6.666666666666735130e-01, 2.857142874366239149e-01,
                                        1.818357216161805012e-01, 1.479819860511658591e-01) +
                    fourth * POLYNOMIAL(fourth, 3.999999999940941908e-01, 2.222219843214978396e-01,
                                        1.531383769920937332e-01);
    if (significand < 0x1.6147ap0 || significand >= 0x1.6b852p0)
        return whole.head - ((ratio * (rest - series) - whole.tail) - rest);
    double half_square = 0.5 * rest * rest;
    return whole.head - ((half_square - (ratio * (half_square + series) + whole.tail)) - rest);
}

double strict_log10(double x) {
    if (!(x > 0) || isinf(x)) return log10(x);
    int power = ilogb(x) + (x < 1);
    return power * LOG10_2.tail + 4.34294481903251816668e-01 * strict_log(ldexp(x, -power)) +
           power * LOG10_2.head;
}
