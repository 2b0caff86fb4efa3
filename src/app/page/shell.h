/* The shell for a web page. It runs in a worker, takes the page's messages, and answers with pictures and
 * with what the document should say. It knows nothing of the browser itself: see app/web/bridge.c. */
#pragma once

#include "app/page/command_canvas.h"

typedef struct {
    OpenFonts *open_fonts;
    void (*post)(const char *json);
    void (*present)(const Commands *commands, int width, int height, float scale);
    void (*download)(const char *path);
} PageHost;

/* There is one shell. It borrows the host. */
void shell_start(const PageHost *host);

/* Time is in seconds. */
void shell_receive(const char *json, double now);

/* Ends a film that is being recorded. True while a file is being saved, which only updates bring to an end.
 */
bool shell_finish_saving(double now);

/* Works for some milliseconds at most. Gives the time at which it has more to do, or INFINITY. */
double shell_update(double now);
