/* Answers those of a view's questions that need other steps of the run: the life story of the selected
 * object, where a value that was clicked came from, and those of line_questions.h. Each is a task for a
 * cursor. */
#pragma once

#include "replay/session.h"
#include "ui/state/view.h"

/* Call it often. While the session is at rest, it starts the next task, or sends the viewer to the step that
 * one has found. True if the view has changed since the last call. */
bool why_work(Session *session, View *view);

/* Whether a picture would still lack the line that has just run. */
bool why_awaits_line(const Session *session, const View *view);

/* Works until the view has its answers, however long that takes. */
MUST_CHECK bool why_finish(Session *session, View *view, Error *error);

/* Has the view select the object that --object names, and finishes. Fails if there has been none so far. */
MUST_CHECK bool why_select(Session *session, View *view, int64_t number, Error *error);
