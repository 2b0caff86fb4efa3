/* What has lately been written into the heap. A model may not remember that, so it is gathered by folding the
 * last few thousand steps once more. Where they begin depends only on the step that is asked about, so the
 * answer is the same however that step was reached. */
#pragma once

#include "model/state/values.h"

/* A reference in an object has been replaced by another. */
typedef struct {
    uint64_t step;
    ObjectId holder, old_target;
    uint64_t offset;
    ThreadId thread;
    uint32_t depth;       /* of the stack, not counting a setter or a constructor */
    uint64_t returned_at; /* the first step at which the stack was lower; UINT64_MAX if there is none yet */
} Relink;

typedef struct {
    ObjectId object;
    uint64_t offset, size;
} Overwrite;

typedef struct Changes {
    uint64_t first_step, line_start, step;
    GArray *relinks; /* the latest ones since the first step, in order */
    bool has_dropped_relinks;
    uint32_t deepest; /* no relink whose method has yet to return has a greater depth */

    /* About the line that has just run: */
    GArray *overwrites;
    GArray *held_before; /* the ObjectIds that the program held when it began */
} Changes;

/* `known`, which may be NULL, is of the same run. Fold from the result's `step`, which is at `line_start` or
 * before it, up to `step`. Have each event and each step noted on the way, the first and last step too. */
Changes *changes_new(const Changes *known, uint64_t run_start, uint64_t line_start, uint64_t step);
void changes_note_event(Changes *changes, const Model *model, const Event *event); /* before it is folded */
void changes_note_step(Changes *changes, const Model *model);

void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)

static inline const Relink *changes_relink(const Changes *changes, size_t index) {
    return &g_array_index(changes->relinks, Relink, index);
}

/* Whether the line has written that byte of the object. */
bool changes_have_written(const Changes *changes, ObjectId object, uint64_t offset);
