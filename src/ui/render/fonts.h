/* Fonts from the system. Fontconfig lists the candidates for each face, best first, and each character comes
 * from the first one that has it. SDL_ttf draws a glyph once, and it is kept as a mask. */
#pragma once

#include "base/error.h"
#include "ui/draw/text.h"

typedef struct Fonts Fonts;

MUST_CHECK Fonts *fonts_new(Error *error);
void fonts_free(Fonts *fonts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fonts, fonts_free)

/* The last act of any other thread that has drawn text. SDL keeps a message for it, as on a glyph of no
 * width. */
void fonts_leave_thread(void);

const Ruler *fonts_ruler(const Fonts *fonts);

/* A pen can stand between two pixels, in this many places. */
enum { GLYPH_PHASES = 4 };

typedef struct {
    int left, top; /* from the pen, on the baseline, to the mask's corner */
    int width, height;
    uint8_t coverage[];
} Glyph;

/* The font's size is in pixels here. The result is valid until the next call. */
const Glyph *fonts_glyph(Fonts *fonts, Font font, gunichar character, int phase);
