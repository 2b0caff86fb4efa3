/* The bytes of a heap dump, read through a small window. A gzipped one is first unpacked to a temporary file.
 */
#pragma once

#include "base/error.h"
#include "model/dump/progress.h"

enum { DUMP_WINDOW_SIZE = 32 * KB };

typedef struct {
    FILE *stream;
    char *name;             /* for messages */
    DumpProgress *progress; /* while the dump is being opened */
    uint64_t size, position;
    uint64_t window_start, window_end;
    uint8_t window[DUMP_WINDOW_SIZE];
} DumpFile;

/* Fails unless it begins as a heap dump does. */
MUST_CHECK DumpFile *dump_file_open(const char *path, DumpProgress *progress, Error *error);
void dump_file_free(DumpFile *file);

/* Moves the window to the position. Past the end it has zeros, so that a reader can check once, afterwards.
 */
void dump_file_fill(DumpFile *file);

/* A big-endian number of up to 8 bytes. */
static inline uint64_t dump_file_read(DumpFile *file, uint32_t size) {
    if (file->position < file->window_start || file->position + sizeof(uint64_t) > file->window_end)
        dump_file_fill(file);
    uint64_t bits;
    memcpy(&bits, file->window + (file->position - file->window_start), sizeof bits);
    file->position += size;
    return size ? GUINT64_FROM_BE(bits) >> (8 * (sizeof bits - size)) : 0;
}

/* Each sets the error, and gives false. */
bool dump_file_report_cut(const DumpFile *file, Error *error);
bool dump_file_report_damage(const DumpFile *file, uint64_t offset, const char *fault, Error *error);
bool dump_file_report_size(const DumpFile *file, Error *error);
