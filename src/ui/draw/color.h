/* Colours in sRGB. A zeroed one is invisible, so a shape that names no fill has none. */
#pragma once

#include "ui/draw/geometry.h"

typedef struct {
    uint8_t red, green, blue, alpha;
} Color;

static inline Color color_fade(Color color, float opacity) {
    color.alpha = (uint8_t)lroundf((float)color.alpha * opacity);
    return color;
}

static inline Color color_mix(Color from, Color to, float amount) {
    if (!from.alpha) return color_fade(to, amount);
    if (!to.alpha) return color_fade(from, 1 - amount);
    return (Color){(uint8_t)lroundf(mix(from.red, to.red, amount)),
                   (uint8_t)lroundf(mix(from.green, to.green, amount)),
                   (uint8_t)lroundf(mix(from.blue, to.blue, amount)),
                   (uint8_t)lroundf(mix(from.alpha, to.alpha, amount))};
}
