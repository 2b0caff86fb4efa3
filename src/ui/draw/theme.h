/* The colours, read from a JSON file in assets/themes. Each means one thing everywhere. */
#pragma once

#include "base/error.h"
#include "ui/draw/color.h"

/* A strong colour for text and outlines, and a pale one to put behind them. */
typedef struct {
    Color ink, wash;
} Tone;

/* clang-format off */
#define THEME_COLORS(X) \
    X(background) X(panel) X(inset) X(border) X(text) X(muted) X(on_accent) X(shadow) \
    X(keyword) X(literal) X(string) X(comment) X(marker)

/* `accent` is where the program stands, and `touch` is what the step reads or writes. */
#define THEME_TONES(X) \
    X(accent) X(touch) X(error) X(eden) X(survivor) X(old) X(runtime) X(metaspace) X(garbage) \
    X(ready) X(blocked)
/* clang-format on */

#define AS_COLOR(name) Color name;
#define AS_TONE(name) Tone name;
typedef struct {
    THEME_COLORS(AS_COLOR)
    THEME_TONES(AS_TONE)
} Theme;
#undef AS_COLOR
#undef AS_TONE

MUST_CHECK bool theme_load(const char *path, Theme *theme, Error *error);
