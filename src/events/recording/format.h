/* A .jvms file: a signature, a version, and blocks that are each compressed and checked by themselves, so
 * that a file is of use as far as it is whole. docs/recording-format.md spells out the bytes. */
#pragma once

#include "base/common.h"

#define RECORDING_SIGNATURE "\x89JVMS\r\n\x1a"
enum { RECORDING_VERSION = 2, SIGNATURE_SIZE = 8, OPENING_SIZE = SIGNATURE_SIZE + 4, BLOCK_HEADER_SIZE = 32 };

/* Sizes are those before compression. */
#define MOST_EVENT_BYTES (4 * GB) /* in the run, in all the past of the index, and in each keyframe */
#define MOST_BLOCK_BYTES (64 * MB)
#define MOST_SOURCE_BYTES (64 * MB) /* of all sources together, like the lines */
#define MOST_DESCRIPTION_BYTES (4 * MB)
enum { MOST_SOURCE_LINES = 2 * 1000 * 1000, MOST_BLOCKS = 250 * 1000 };
enum { MOST_KEYFRAME_BLOCKS = 2 * 1000 * 1000 }; /* with each repetition counted */

typedef enum {
    BLOCK_DESCRIPTION = 1, /* the first */
    BLOCK_SOURCE,
    BLOCK_EVENTS,
    BLOCK_CLOSING, /* the last; a file without it has been cut off */

    /* The index, for going on at a step without reading all before it. The first two hold events as well. */
    BLOCK_PAST,     /* those since the last keyframe that outlast one, and then `skipping` */
    BLOCK_KEYFRAME, /* the state before the step that opens the next block of events */
    BLOCK_REPEAT,   /* a Repeat, within a keyframe */
} BlockKind;

/* Stands for blocks of earlier keyframes. They are numbered from 0, and a repeated one gets a new number. */
typedef struct {
    uint32_t first, count;
} Repeat;

typedef struct {
    uint32_t kind;
    uint32_t packed_size, size;
    uint32_t whole_size; /* of events: how many bytes lead up to a step or through `end`; 0 if none do */
    uint64_t step;       /* the number of that step, or of all steps */
    uint32_t checksum;   /* of the packed bytes */
} BlockHeader;

uint32_t recording_checksum(Bytes bytes);
void block_header_write(const BlockHeader *header, uint8_t bytes[BLOCK_HEADER_SIZE]);

/* False if the header's own checksum is wrong. */
MUST_CHECK bool block_header_read(const uint8_t bytes[BLOCK_HEADER_SIZE], BlockHeader *header);

/* ---- Description ---- */

/* What the window's header says about a run, which its events do not tell. */

/* The strings are valid UTF-8, never NULL, and its own. */
typedef struct {
    char *title;        /* Main.java */
    char *flags;        /* the heap's and the stack's, as they were written */
    char *java_command; /* runs the same on HotSpot */
    bool is_scale_model, is_into_library;
} Description;

void description_clear(Description *description);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

Description description_copy(const Description *description);

/* Free it with g_free. */
char *description_to_json(const Description *description);

/* What the JSON leaves out is empty or false. */
MUST_CHECK bool description_from_json(Bytes text, Description *description);
