#include "viewer/recent_changes.h"

static void observe(void *changes, const Model *model, const Event *event) {
    changes_note_event(changes, model, event);
}

Changes *recent_changes_find(SearchCursor *cursor, const Changes *known, uint64_t line_start, uint64_t step) {
    const Model *model = cursor_model(cursor);
    g_autoptr(Changes) changes = changes_new(known, cursor_horizon(cursor)->first_step, line_start, step);
    if (!cursor_seek(cursor, changes->step)) return NULL;
    cursor_observe(cursor, observe, changes);
    do changes_note_step(changes, model);
    while (model->step < step && cursor_step(cursor));
    cursor_observe(cursor, NULL, NULL);
    return model->step == step && !cursor_is_cancelled(cursor) ? g_steal_pointer(&changes) : NULL;
}
