/* java.lang.Math, StrictMath, Float and Double */
#include "vm/natives/tables.h"

#include <math.h>

/* A slot holds bits, whatever their type. */
static bool same_bits(NativeCall *call) {
    return return_slot(call, call->args[0]);
}

const Native float_natives[] = {{"floatToRawIntBits", same_bits}, {"intBitsToFloat", same_bits}, {0}};
const Native double_natives[] = {{"doubleToRawLongBits", same_bits}, {"longBitsToDouble", same_bits}, {0}};

/* C gives 1 for these, and Java says that they have no answer. */
static double java_pow(double base, double exponent) {
    return isnan(exponent) || (fabs(base) == 1 && isinf(exponent)) ? NAN : pow(base, exponent);
}

#define UNARY_FUNCTIONS(X) \
    X(sin)                 \
    X(cos) X(tan) X(asin) X(acos) X(atan) X(log) X(log10) X(sqrt) X(sinh) X(cosh) X(tanh) X(expm1) X(log1p)

#define DEFINE_UNARY(function)                                            \
    static bool call_##function(NativeCall *call) {                       \
        return return_slot(call, slot_double(function(call->args[0].d))); \
    }
#define DEFINE_BINARY(function)                                                            \
    static bool call_##function(NativeCall *call) {                                        \
        return return_slot(call, slot_double(function(call->args[0].d, call->args[2].d))); \
    }
#define AS_ROW(function) {#function, call_##function},

UNARY_FUNCTIONS(DEFINE_UNARY)
DEFINE_UNARY(exp)
DEFINE_BINARY(atan2)
DEFINE_BINARY(remainder)
DEFINE_BINARY(java_pow)

const Native strict_math_natives[] = {
    UNARY_FUNCTIONS(AS_ROW){"atan2", call_atan2}, {"IEEEremainder", call_remainder}, {0}};

/* HotSpot replaces these two with code that is more exact than their bytecode, as the C library's is. */
const Native math_natives[] = {{"exp", call_exp}, {"pow", call_java_pow}, {0}};
