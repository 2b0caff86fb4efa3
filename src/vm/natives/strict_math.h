/* Functions whose every bit StrictMath prescribes. The C library's are a little more exact, and so print
 * otherwise. */
#pragma once

double strict_asin(double x);
double strict_acos(double x);
double strict_atan(double x);
double strict_atan2(double y, double x);
double strict_log(double x);
double strict_log10(double x);
