/* A canvas that has no pixels, but keeps what is painted on it as commands. The page carries them out with
 * Canvas 2D and the browser's own fonts: web/page/paint.js is the other half of this file. */
#pragma once

#include "viewer/screen.h"

/* Each is followed by its operands. All are one word: a colour as 0xRRGGBBAA, and anything else as a float.
 * Lengths are in pixels. */
typedef enum {
    DRAW_CLIP,    /* x, y, width, height */
    DRAW_BOX,     /* x, y, width, height, radius, fill, border, its width, dash */
    DRAW_TEXT,    /* x, baseline, width, face, size, colour; it takes the next of the texts */
    DRAW_LINE,    /* colour, width, dash, the number of points, and x and y of each */
    DRAW_POLYGON, /* colour, the number of points, and x and y of each */
    DRAW_ORIGIN,  /* x, y; all that follows is moved by this much */
    DRAW_IMAGE,   /* x, y, width, height, opacity; it takes the next of the texts, which is its address */
} DrawCommand;

typedef struct {
    GArray *words;
    GString *texts; /* each ends with a NUL */
} Commands;

void commands_clear(Commands *commands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Commands, commands_clear)

/* For a page with controls of its own. */
Display command_display(void);

/* All that paints one of that display's canvases. */
Commands command_canvas_gather(const Canvas *canvas);
