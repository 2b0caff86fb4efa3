/* Measuring, shortening and wrapping text. A width is the sum of its characters' advances, so it is the same
 * at every zoom, and no two characters ever merge into a ligature. All text is valid UTF-8. */
#pragma once

#include "base/arena.h"

typedef enum { FACE_SANS, FACE_SANS_MEDIUM, FACE_SANS_BOLD, FACE_MONO, FACE_MONO_BOLD, FACE_COUNT } Face;

typedef struct {
    Face face;
    float size;
} Font;

/* Supplied by a back end: how far a character moves the pen in a font of size 1. */
typedef struct {
    float (*advance)(void *context, Face face, gunichar character);
    void *context;
} Ruler;

float text_width(const Ruler *ruler, Font font, const char *text);

/* A copy that is no wider than `width`. It ends in an ellipsis if anything had to go. */
char *text_shorten(const Ruler *ruler, Font font, const char *text, float width, Arena *arena);

/* Where the first line ends when `text` is wrapped: at a newline, after a space, or between Chinese
 * characters if possible, then after a dot or the like, and otherwise in mid-word. Punctuation stays with
 * what it opens or closes. */
const char *text_line_end(const Ruler *ruler, Font font, const char *text, float width);

/* All the lines, as strings in `arena`. The caller frees the array. */
GPtrArray *text_wrap(const Ruler *ruler, Font font, const char *text, float width, Arena *arena);

/* A copy of any bytes that is fit to draw: valid UTF-8, with tabs expanded and no carriage returns. */
char *text_printable(const char *bytes, size_t size, Arena *arena);
