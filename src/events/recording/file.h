/* An open recording. Opening checks every block's checksum and the format's limits, and reads the description
 * and the sources. Events stay in the file until they are asked for, and are not to be trusted: see
 * model/validation/. */
#pragma once

#include "base/error.h"
#include "events/events.h"
#include "events/recording/format.h"

typedef struct RecordingFile RecordingFile;

/* The file stays open, so saving another under its name does no harm. */
MUST_CHECK RecordingFile *recording_file_open(const char *path, Error *error);
void recording_file_free(RecordingFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordingFile, recording_file_free)

const Description *recording_file_description(const RecordingFile *file);

/* The lines in UTF-8, ended by NULL; or NULL if it has no such source. They last as long as the file. */
const char *const *recording_file_source(const RecordingFile *file, const char *path);

bool recording_file_is_cut_off(const RecordingFile *file);

/* Says that it is cut off, and where; NULL if it is not. Free it with g_free. */
char *recording_file_warning(const RecordingFile *file);

/* Says that it is damaged. `detail` may be NULL. Returns false. */
bool recording_file_report_damage(const RecordingFile *file, const char *detail, Error *error);

/* The keyframes of its index, in the order of their steps. */
size_t recording_file_keyframe_count(const RecordingFile *file);
uint64_t recording_file_keyframe_step(const RecordingFile *file, size_t keyframe);

/* Whether the step of one lies between these two, or is one of them. */
bool recording_file_has_keyframe_in(const RecordingFile *file, uint64_t first_step, uint64_t last_step);

/* ---- Its events, from the start. A file may have several readers. ---- */

typedef struct RecordingReader RecordingReader;

RecordingReader *recording_reader_new(const RecordingFile *file);
void recording_reader_free(RecordingReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordingReader, recording_reader_free)

typedef enum {
    SECTION_RUN,  /* from the keyframe's step to the end */
    SECTION_PAST, /* see BLOCK_PAST */
    SECTION_KEYFRAME,
    SECTION_COUNT
} Section;

/* It then reads that section of that keyframe. */
void recording_reader_go_to(RecordingReader *reader, Section section, size_t keyframe);

/* False after the last whole event, and with an error at damage. The tail lasts until the next call. */
MUST_CHECK bool recording_reader_next(RecordingReader *reader, Event *event, Error *error);
