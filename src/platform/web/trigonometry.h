/* Two parts of Emscripten's libm that it does not declare. Both are fdlibm's. */
#pragma once

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the names are libm's */

/* Gives n, so that x is n * pi/2 + rest[0] + rest[1]. */
int __rem_pio2(double x, double rest[2]);

/* The tangent of x + tail within pi/4, or with `is_odd` minus its reciprocal. */
double __tan(double x, double tail, int is_odd);

/* NOLINTEND(clang-diagnostic-reserved-identifier) */
