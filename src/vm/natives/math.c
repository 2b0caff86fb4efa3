/* java.lang.Math, StrictMath, Float and Double */
#include "vm/natives/strict_math.h"
#include "vm/natives/tables.h"

#include <math.h>

/* A slot holds bits, whatever their type. */
static bool same_bits(NativeCall *call) {
    return return_slot(call, call->args[0]);
}

const Native float_natives[] = {
    {"floatToRawIntBits(F)I", same_bits},
    {"intBitsToFloat(I)F", same_bits},
    {0},
};
const Native double_natives[] = {
    {"doubleToRawLongBits(D)J", same_bits},
    {"longBitsToDouble(J)D", same_bits},
    {0},
};

/* C gives 1 for these, and Java says that they have no answer. */
static double java_pow(double base, double exponent) {
    return isnan(exponent) || (fabs(base) == 1 && isinf(exponent)) ? NAN : pow(base, exponent);
}

/* The C library's log10 is the one of its functions that often rounds the wrong way. */
static double rounded_log10(double x) {
    return (double)log10l(x);
}

#define DEFINE_UNARY(name, function)                                      \
    static bool call_##function(NativeCall *call) {                       \
        return return_slot(call, slot_double(function(call->args[0].d))); \
    }
#define DEFINE_BINARY(name, function)                                                      \
    static bool call_##function(NativeCall *call) {                                        \
        return return_slot(call, slot_double(function(call->args[0].d, call->args[2].d))); \
    }
#define UNARY_ROW(name, function) {name "(D)D", call_##function},
#define BINARY_ROW(name, function) {name "(DD)D", call_##function},

/* clang-format off */
#define TRIGONOMETRY(UNARY) UNARY("sin", sin) UNARY("cos", cos) UNARY("tan", tan)

/* These are native on JDK 17, and written in Java from 21. */
#define STRICT_MATH(UNARY, BINARY) \
    UNARY("asin", strict_asin) UNARY("acos", strict_acos) UNARY("atan", strict_atan) BINARY("atan2", strict_atan2) \
    UNARY("log", strict_log) UNARY("log10", strict_log10) UNARY("log1p", log1p) UNARY("expm1", expm1) \
    UNARY("sinh", sinh) UNARY("cosh", cosh) UNARY("tanh", tanh) UNARY("sqrt", sqrt) BINARY("IEEEremainder", remainder)

/* HotSpot replaces these, and the trigonometry, with code that is more exact than StrictMath, as the C library is. */
#define MATH(UNARY, BINARY) UNARY("exp", exp) UNARY("log", log) UNARY("log10", rounded_log10) BINARY("pow", java_pow)

TRIGONOMETRY(DEFINE_UNARY)
STRICT_MATH(DEFINE_UNARY, DEFINE_BINARY)
MATH(DEFINE_UNARY, DEFINE_BINARY)

const Native strict_math_natives[] = {TRIGONOMETRY(UNARY_ROW) STRICT_MATH(UNARY_ROW, BINARY_ROW) {0}};
const Native math_natives[] = {TRIGONOMETRY(UNARY_ROW) MATH(UNARY_ROW, BINARY_ROW) {"sqrt(D)D", call_sqrt}, {0}};
/* clang-format on */
