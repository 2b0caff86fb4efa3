/* Writes a recording as its events come. It may be closed at any moment, and then ends before the last step
 * that it has been given. */
#pragma once

#include "events/hop.h"
#include "events/recording/format.h"

typedef struct RecordingWriter RecordingWriter;

/* It borrows the descriptor. */
RecordingWriter *recording_writer_new(int descriptor, const Description *description);
void recording_writer_free(RecordingWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordingWriter, recording_writer_free)

/* `path` is such as com/example/Main.java, and `lines` ends with NULL. One past the limits is left out. */
void recording_writer_add_source(RecordingWriter *writer, const char *path, const char *const *lines);

/* Does nothing once the writer has stopped. */
void recording_writer_add(RecordingWriter *writer, const Event *event);

/* The same for a stride, which must not be longer than there is room for. No block ends within that, and no
 * keyframe falls due. */
uint64_t recording_writer_room_for_hops(const RecordingWriter *writer);
void recording_writer_add_stride(RecordingWriter *writer, const Stride *stride);

/* For the index. Each event that outlasts keyframes is added to it as well; and so are those of a keyframe,
 * between its beginning and its end. The step that it stands before is the next event of the recording. */
void recording_writer_add_to_index(RecordingWriter *writer, const Event *event);
bool recording_writer_wants_keyframe(const RecordingWriter *writer);
void recording_writer_begin_keyframe(RecordingWriter *writer, SkippingEvent place);
void recording_writer_end_keyframe(RecordingWriter *writer);

/* The format's limits leave no room for more. What has been added is good. */
bool recording_writer_is_full(const RecordingWriter *writer);

/* It is full, or cannot write. */
bool recording_writer_has_stopped(const RecordingWriter *writer);

/* The number of the step at which the recording would end now. */
uint64_t recording_writer_last_step(const RecordingWriter *writer);

/* 0, or the errno of the first write that has failed. */
MUST_CHECK int recording_writer_close(RecordingWriter *writer);
