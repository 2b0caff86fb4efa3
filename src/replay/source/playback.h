/* A recording as the source of a run's events. Whatever the file holds, they are safe to fold and to draw.
 *
 * They are one traced stretch: perhaps what was printed and what happened before it, then a keyframe at any
 * step, and steps that count on from there, with no `skipping`, `gate` or `input` and no choice on offer. The
 * last is always `end`. At damage that is END_FAILED, with the message as its tail. */
#pragma once

#include "events/recording/file.h"
#include "model/state/model.h"

typedef struct Playback Playback;

/* It borrows the file, and starts at its first event. */
Playback *playback_new(const RecordingFile *file);
void playback_free(Playback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Playback, playback_free)

/* `model` has folded all the events so far. The tail lasts until the next call; make none after `end`. */
void playback_next(Playback *playback, const Model *model, Event *event);

/* Where a recording keeps the class's source: com/example/Main.java. NULL if the class names none. Free it
 * with g_free. */
char *playback_source_path(const ClassFile *class);

/* See recording_file_source. */
const char *const *playback_source(const RecordingFile *file, const ClassFile *class);
