/* Where glyphs come from. A shell fills in this table, from whatever its system has. */
#pragma once

#include "base/error.h"
#include "ui/draw/text.h"

/* A pen can stand between two pixels, in this many places. */
enum { GLYPH_PHASES = 4 };

typedef struct {
    int left, top; /* from the pen, on the baseline, to the mask's corner */
    int width, height;
    uint8_t coverage[];
} Glyph;

/* Only one thread at a time may use them. */
typedef struct Fonts Fonts;
struct Fonts {
    Ruler ruler;

    /* The font's size is in pixels here. The result is valid until the next call. */
    const Glyph *(*glyph)(Fonts *fonts, Font font, gunichar character, int phase);

    void (*leave_thread)(void); /* the last act of any other thread that has drawn text */
    void (*free)(Fonts *fonts);
};

typedef Fonts *OpenFonts(Error *error);

static inline void fonts_free(Fonts *fonts) {
    if (fonts) fonts->free(fonts);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fonts, fonts_free)
