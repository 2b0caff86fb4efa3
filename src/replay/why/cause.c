#include "replay/why/cause.h"

/* ---- Causes ---- */

typedef struct {
    ThreadId thread;
    Site site;
} Cause;

static bool is_cause(void *context, const Model *model) {
    const Cause *cause = context;
    bool is_in_code = model->current.type == EVENT_INSTRUCTION || model->current.type == EVENT_CALL;
    const ModelFrame *frame = is_in_code ? model_current_frame(model) : NULL;
    return frame && model->current.step.thread == cause->thread && frame->method->id == cause->site.method &&
           frame->pc == cause->site.pc;
}

uint64_t look_back_for_cause(SearchCursor *cursor, uint64_t during, ThreadId thread, Site site) {
    Cause cause = {thread, site};
    uint64_t found;
    if (!site.method || !cursor_seek(cursor, during) || is_cause(&cause, cursor_model(cursor))) return during;
    return cursor_find_last(cursor, 0, during, is_cause, &cause, &found) ? found : during;
}

/* ---- Births ---- */

/* Another thread may have a whole turn inside the library, without a step of its own. */
static void follow_turns(void *context, const Model *model, const Event *event) {
    Birth *birth = context;
    if (event->type == EVENT_TURN && !model_object(model, birth->object)) birth->thread = event->turn.thread;
}

bool look_for_birth(SearchCursor *cursor, ObjectId object, Birth *birth) {
    const Model *model = cursor_model(cursor);
    if (!cursor_seek_birth(cursor, object)) {
        *birth = (Birth){object, .precedes_run = true};
        return cursor_seek(cursor, cursor_horizon(cursor)->first_step) && model_object(model, object);
    }
    *birth = (Birth){object, .during = model->step, .thread = model->current.step.thread};
    cursor_observe(cursor, follow_turns, birth);
    bool has_stepped = cursor_step(cursor);
    cursor_observe(cursor, NULL, NULL);
    return has_stepped && model_object(model, object);
}
