#include "replay/frame_search.h"

#include "replay/surveys.h"

enum { STRETCH = 4096 };

typedef struct {
    FrameLocation place;
    bool returns;
} Sighting;

/* Goes back through one thread's instructions, and leaves out those of deeper frames. */
typedef struct {
    SearchCursor *cursor;
    ThreadId thread;
    uint32_t most_depth; /* it may be lowered on the way */
    GArray *sightings;   /* those from `first` on that it has yet to give, in their order */
    uint64_t first;
} Walk;

static Walk walk_from(SearchCursor *cursor, FrameLocation from, uint32_t most_depth) {
    return (Walk){cursor, from.thread, most_depth, g_array_new(false, false, sizeof(Sighting)), from.step};
}

static void walk_clear(Walk *walk) {
    g_array_unref(walk->sightings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static bool is_in_sight(void *context, const Model *model) {
    const Walk *walk = context;
    return model_is_at(model, EVENT_INSTRUCTION) && model->current.step.thread == walk->thread &&
           model_top_frame(model_current_thread(model))->depth <= walk->most_depth;
}

static StopRequest *survey_deepest(void *context, const Model *model) {
    const Walk *walk = context;
    return survey_up_to_depth(model, walk->thread, walk->most_depth);
}

/* Traces the stretch that ends with the next instruction in sight, however far back that is. */
static bool trace_stretch(Walk *walk) {
    SearchCursor *cursor = walk->cursor;
    const Model *model = cursor_model(cursor);
    uint64_t last;
    cursor_set_surveyor(cursor, survey_deepest, walk);
    bool has_found = cursor_find_last(cursor, 0, walk->first, is_in_sight, walk, &last);
    cursor_set_surveyor(cursor, NULL, NULL);
    if (!has_found) return false;
    walk->first = last - MIN(STRETCH, last - cursor_horizon(cursor)->first_step);
    for (bool is_there = cursor_seek(cursor, walk->first); is_there; is_there = cursor_step(cursor)) {
        if (is_in_sight(walk, model)) {
            const ModelFrame *frame = model_current_frame(model);
            Sighting sighting = {frame_location_of(model, GOAL_OVER),
                                 opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc])};
            g_array_append_val(walk->sightings, sighting);
        }
        if (model->step >= last) return true;
    }
    return false;
}

static bool walk_back(Walk *walk, Sighting *sighting) {
    GArray *sightings = walk->sightings;
    do {
        while (sightings->len == 0)
            if (!trace_stretch(walk)) return false;
        *sighting = g_array_index(sightings, Sighting, sightings->len - 1);
        g_array_set_size(sightings, sightings->len - 1);
    } while (sighting->place.depth > walk->most_depth);
    return true;
}

/* Without line numbers each instruction counts as a line, and so does each pass of a loop within one. */
static bool leads_on_to(const Sighting *before, FrameLocation place) {
    return before->place.depth == place.depth && before->place.line == place.line && place.line >= 0 &&
           before->place.pc < place.pc && !before->returns;
}

bool find_line_start(SearchCursor *cursor, FrameLocation from, bool enters_calls, uint64_t *found) {
    g_auto(Walk) walk = walk_from(cursor, from, enters_calls ? UINT32_MAX : from.depth);
    Sighting start, before;
    if (!walk_back(&walk, &start)) return false;
    if (!enters_calls) walk.most_depth = start.place.depth;
    while (walk_back(&walk, &before) && leads_on_to(&before, start.place)) start = before;
    *found = start.place.step;
    return !cursor_is_cancelled(cursor);
}

bool find_call(SearchCursor *cursor, FrameLocation from, uint64_t *found) {
    g_auto(Walk) walk = walk_from(cursor, from, from.depth - 1);
    Sighting call;
    if (from.depth == 0 || !walk_back(&walk, &call)) return false;
    *found = call.place.step;
    return true;
}
