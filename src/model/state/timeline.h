/* What has happened so far, in bounded memory: the longer the run, the more of its marks are merged. */
#pragma once

#include "events/events.h"

enum { TIMELINE_MARK_LIMIT = 2048, TIMELINE_COLLECTION_LIMIT = 1024 };

typedef enum { MARK_CLASS_LOAD, MARK_COLLECTION, MARK_EXCEPTION, MARK_OUTPUT, MARK_KIND_COUNT } MarkKind;

typedef struct {
    uint64_t step;  /* of the first thing that it stands for */
    uint64_t count; /* how many things it stands for */
} Mark;

typedef struct {
    GArray *marks[MARK_KIND_COUNT];  /* of Mark, in order */
    uint64_t grain[MARK_KIND_COUNT]; /* marks this many steps apart, or fewer, are merged */
    GArray *collections;             /* the latest CollectedEvents, in order */
    uint64_t collector_steps;        /* that all of them have taken, and also these: */
    uint64_t unpaused_steps;         /* see event_is_unpaused; the current one included */
    uint32_t collection_count;       /* of all that have finished */
} Timeline;

void timeline_init(Timeline *timeline);
void timeline_clear(Timeline *timeline);
void timeline_copy(Timeline *timeline, const Timeline *original);
void timeline_mark(Timeline *timeline, MarkKind kind, uint64_t step);
void timeline_set_unpaused(Timeline *timeline, uint64_t steps);
void timeline_add_collection(Timeline *timeline, const CollectedEvent *collected);

/* ---- The console ---- */

/* What the program has printed and read, in order. Only the latest part of an endless output is kept. */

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
