/* What the program has printed and read, in order. Only the latest part of an endless output is kept. */
#pragma once

#include "events/events.h"

#define CONSOLE_LIMIT (1 * MB)

/* Text of one stream, from `start` up to the next run. */
typedef struct {
    size_t start;
    Stream stream;
    uint64_t step; /* the one after the step that began it; a new line from a later step begins a new run */
} ConsoleRun;

typedef struct {
    GString *text;    /* whole characters only; bytes that are no UTF-8 have become U+FFFD */
    GArray *runs;     /* of ConsoleRun */
    uint64_t dropped; /* how many bytes have been dropped from the front */
    GString *unfinished[STREAM_ERR + 1]; /* the first bytes of a character whose rest has not come yet */
} Console;

void console_init(Console *console);
void console_clear(Console *console);
void console_append(Console *console, const OutputEvent *output, Bytes bytes);

/* Where run number `index` ends in the text. */
size_t console_run_end(const Console *console, size_t index);

/* Moves the whole characters of `bytes` to the end of `text`. */
void console_move_characters(GString *bytes, GString *text);
