/* Answers those of a view's questions that are about lines and calls: see why.h, which asks these. */
#pragma once

#include "replay/session.h"
#include "ui/state/view.h"

/* Each starts its task if its answer is missing, and is true as long as that is so. */
bool work_on_line(Session *session, View *view);
bool work_on_calls(Session *session, View *view);
bool work_on_trace(Session *session, View *view);

/* Drops the answers that belong to another run. */
void forget_other_runs(const Session *session, Questions *questions);
