/* Java's arithmetic where it differs from C's, in which each of these cases is undefined (JVMS 2.11.3-4).
 * The interpreter computes with these, and the explanations foretell its results with the same ones. */
#pragma once

#include "base/common.h"

/* The divisor is not 0. The smallest number divided by -1 overflows to itself. */
static inline int32_t java_idiv(int32_t a, int32_t b) {
    return b == -1 ? (int32_t)(0U - (uint32_t)a) : a / b;
}

static inline int64_t java_ldiv(int64_t a, int64_t b) {
    return b == -1 ? (int64_t)(0U - (uint64_t)a) : a / b;
}

static inline int32_t java_irem(int32_t a, int32_t b) {
    return b == -1 ? 0 : a % b;
}

static inline int64_t java_lrem(int64_t a, int64_t b) {
    return b == -1 ? 0 : a % b;
}

/* These serve for floats too, since every float is exactly a double. */
static inline int32_t java_d2i(double value) {
    if (isnan(value)) return 0;
    return value >= 0x1p31 ? INT32_MAX : value <= -0x1p31 ? INT32_MIN : (int32_t)value;
}

static inline int64_t java_d2l(double value) {
    if (isnan(value)) return 0;
    return value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

static inline int32_t java_dcmp(double a, double b, int32_t if_nan) {
    return a > b ? 1 : a < b ? -1 : a == b ? 0 : if_nan;
}

static inline int32_t java_lcmp(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}
