#include "replay/frame_search.h"

enum { FIRST_STRETCH = 4096, STRETCH_GROWTH = 4 };

typedef struct {
    FrameLocation place;
    bool returns;
} Sighting;

/* Goes back through one thread's instructions, and leaves out those of deeper frames. */
typedef struct {
    SearchCursor *cursor;
    ThreadId thread;
    uint32_t most_depth;    /* it may be lowered on the way */
    GArray *sightings;      /* those from `first` on that it has yet to give, in their order */
    uint64_t first, length; /* of the stretch that it has traced last */
    Breakpoints *call;      /* that it surveys for */
} Walk;

static Walk walk_from(SearchCursor *cursor, FrameLocation from, uint32_t most_depth) {
    return (Walk){cursor,
                  from.thread,
                  most_depth,
                  g_array_new(false, false, sizeof(Sighting)),
                  MIN(from.step, cursor_horizon(cursor)->last_step + 1),
                  .call = breakpoints_new()};
}

static void walk_clear(Walk *walk) {
    g_array_unref(walk->sightings);
    g_array_unref(walk->call);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static bool is_in_sight(void *context, const Model *model) {
    const Walk *walk = context;
    return model_is_at(model, EVENT_INSTRUCTION) && model->current.step.thread == walk->thread &&
           model_top_frame(model_current_thread(model))->depth <= walk->most_depth;
}

static StopRequest *survey_call(void *context, uint64_t limit) {
    const Walk *walk = context;
    StopRequest *request = lookout_survey_stops(&(Lookout){.breakpoints = walk->call}, limit);
    stop_request_breakpoint(request, 0)->thread = walk->thread;
    stop_request_breakpoint(request, 0)->depth = walk->most_depth;
    return request;
}

/* A frame that waits for a call has run nothing since it last ran that instruction, and a VM can find when
 * that was. In optimised code it may have been at another depth then. */
static void leap_over_call(Walk *walk) {
    const Model *model = cursor_model(walk->cursor);
    if (!cursor_seek(walk->cursor, walk->first) || model->compiler.is_on) return;
    const ModelThread *thread = model_thread(model, walk->thread);
    if (!thread || thread->depth <= (uint64_t)walk->most_depth + 1) return;
    const ModelFrame *caller = &thread->frames[walk->most_depth];
    if (!caller->is_stepped) return;
    g_array_set_size(walk->call, 0);
    breakpoints_toggle_instruction(walk->call, caller->method, caller->pc);
    uint64_t call;
    if (!cursor_survey_back(walk->cursor, 0, walk->first, &(Survey){is_in_sight, survey_call, walk}, &call))
        return;
    walk->first = call + 1;
    walk->length = 0;
}

static bool trace_stretch(Walk *walk) {
    if (walk->length >= ALWAYS_TRACED) leap_over_call(walk);
    const Model *model = cursor_model(walk->cursor);
    uint64_t floor = cursor_horizon(walk->cursor)->first_step, end = walk->first;
    if (end <= floor) return false;
    walk->length = CLAMP(STRETCH_GROWTH * walk->length, FIRST_STRETCH, STRETCH_GROWTH * ALWAYS_TRACED);
    walk->first = end - MIN(walk->length, end - floor);
    for (bool is_there = cursor_seek(walk->cursor, walk->first); is_there;
         is_there = cursor_step(walk->cursor)) {
        if (is_in_sight(walk, model)) {
            const ModelFrame *frame = model_current_frame(model);
            Sighting sighting = {frame_location_of(model, GOAL_OVER),
                                 opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc])};
            g_array_append_val(walk->sightings, sighting);
        }
        if (model->step + 1 >= end) return true;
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
