/* java.lang.Math, Float and Double */
#include "vm/natives/tables.h"

/* A slot holds bits, whatever their type. */
static bool same_bits(NativeCall *call) {
    return return_slot(call, call->args[0]);
}

const Native raw_bits_natives[] = {
    {"floatToRawIntBits(F)I", same_bits},
    {"intBitsToFloat(I)F", same_bits},
    {"doubleToRawLongBits(D)J", same_bits},
    {"longBitsToDouble(J)D", same_bits},
    {0},
};

/* C gives 1 for these, and Java says that they have no answer. */
static double java_pow(double base, double exponent) {
    return isnan(exponent) || (fabs(base) == 1 && isinf(exponent)) ? NAN : pow(base, exponent);
}

/* The C library often rounds these the wrong way, unless it works with more digits. */
static double rounded_log10(double x) {
    return (double)log10l(x);
}

static double rounded_tanh(double x) {
    return (double)tanhl(x);
}

static double rounded_cbrt(double x) {
    return (double)cbrtl(x);
}

static bool call_pow(NativeCall *call) {
    return return_slot(call, slot_double(java_pow(call->args[0].d, call->args[2].d)));
}

#define DEFINE_UNARY(function)                                            \
    static bool call_##function(NativeCall *call) {                       \
        return return_slot(call, slot_double(function(call->args[0].d))); \
    }
DEFINE_UNARY(sin)
DEFINE_UNARY(cos)
DEFINE_UNARY(tan)
DEFINE_UNARY(exp)
DEFINE_UNARY(log)
DEFINE_UNARY(rounded_log10)
DEFINE_UNARY(rounded_tanh)
DEFINE_UNARY(rounded_cbrt)
DEFINE_UNARY(sqrt)

/* Their bytecode calls StrictMath. HotSpot replaces it with code that is more exact, as the C library is. */
const Native math_natives[] = {
    {"sin(D)D", call_sin},
    {"cos(D)D", call_cos},
    {"tan(D)D", call_tan},
    {"exp(D)D", call_exp},
    {"log(D)D", call_log},
    {"log10(D)D", call_rounded_log10},
    {"pow(DD)D", call_pow},
    {"sqrt(D)D", call_sqrt},
    {"tanh(D)D", call_rounded_tanh},
    {"cbrt(D)D", call_rounded_cbrt},
    {0},
};
