/* Making a lesson in the window. The editor stands beside a run, which is stepped as ever, and keeps the
 * moments that the teacher picks. docs/making-lessons.md tells what it does.
 *
 * `run` is where the shell keeps the run's perspective. The editor may put another there, to go to a stop of
 * another run. It gives back ACTION_LESSON when it is to be closed, and no action that leaves it before the
 * user has said what becomes of unsaved work. */
#pragma once

#include "lessons/lesson.h"
#include "viewer/perspective.h"

/* A new lesson about the run, which is one player's or a pair's. With `adds_stop` it starts with the present
 * moment. These two borrow `jdk`, which may be NULL. */
MUST_CHECK Perspective *editor_new(Perspective **run, bool adds_stop, const char *jdk,
                                   const PictureOptions *picture, Error *error);

/* A lesson that has been saved, at that slide. What was in `run` is freed if this succeeds. */
MUST_CHECK Perspective *editor_open(Perspective **run, const char *path, size_t slide, const char *jdk,
                                    const PictureOptions *picture, Error *error);

/* For a shell that closes a run to open its edited program. In between, `run` is NULL, and the editor may
 * only be rescued or freed. */
void editor_set_run(Perspective *perspective, Perspective **run);

bool editor_is_unsaved(const Perspective *perspective);

/* NULL unless the lesson is being presented. */
const Perspective *editor_presenter(const Perspective *perspective);

/* Where it has been saved, or NULL. */
const char *editor_path(const Perspective *perspective);

/* For a window that is being closed. False if the editor is asking the user first, which it does once. */
bool editor_may_close(Perspective *perspective);

/* Saves unsaved work under a new name, unless the user has given it up. Gives what became of it, which it
 * also tells on stderr; or NULL if there was none. Freeing the editor does this too. */
const char *editor_rescue(Perspective *perspective);
