#include "model/debugger/lookout.h"

#include "model/code/access.h"
#include "model/debugger/frame_expression.h"

/* ---- Counting hits ---- */

typedef struct {
    uint64_t hits, counted_to; /* in the steps before that one */
    uint64_t due_step;         /* of the wanted hit, or NO_STEP; once that is known, counting is over */
} HitTally;

struct HitTallies {
    GHashTable *by_filter;
    uint64_t first_step;
};

HitTallies *hit_tallies_new(void) {
    HitTallies tallies = {g_hash_table_new_full(NULL, NULL, break_filter_unref, g_free), 0};
    return g_memdup2(&tallies, sizeof tallies);
}

void hit_tallies_free(HitTallies *tallies) {
    g_hash_table_unref(tallies->by_filter);
    g_free(tallies);
}

void hit_tallies_reset(HitTallies *tallies, uint64_t first_step) {
    g_hash_table_remove_all(tallies->by_filter);
    tallies->first_step = first_step;
}

/* NULL unless there is a filter with a hit count. */
static HitTally *tally_of(const Lookout *lookout, BreakFilter *filter) {
    if (!filter || !filter->wanted_hit) return NULL;
    HitTally *tally = g_hash_table_lookup(lookout->tallies->by_filter, filter);
    if (tally) return tally;
    tally = g_memdup2(&(HitTally){0, lookout->tallies->first_step, NO_STEP}, sizeof *tally);
    g_hash_table_insert(lookout->tallies->by_filter, break_filter_ref(filter), tally);
    return tally;
}

static const HitTally *tally_at(const Lookout *lookout, uint32_t index) {
    return tally_of(lookout, breakpoint_at(lookout->breakpoints, index)->filter);
}

uint64_t lookout_first_uncounted(const Lookout *lookout) {
    uint64_t first = NO_STEP;
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const HitTally *tally = tally_at(lookout, i);
        if (tally && tally->due_step == NO_STEP) first = MIN(first, tally->counted_to);
    }
    return first;
}

uint64_t lookout_last_due(const Lookout *lookout, uint64_t limit) {
    uint64_t last = NO_STEP;
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const HitTally *tally = tally_at(lookout, i);
        if (tally && tally->due_step < limit && (last == NO_STEP || tally->due_step > last))
            last = tally->due_step;
    }
    return last;
}

/* ---- Looking out ---- */

void lookout_see(void *context, const Model *model, const Event *event) {
    Lookout *lookout = context;
    if (model->phase == MODEL_KEYFRAME) return;
    for (uint32_t i = 0; event->type == EVENT_WRITE && i < lookout->breakpoints->len; i++)
        lookout->has_seen_write |=
            breakpoint_is_written_by(breakpoint_at(lookout->breakpoints, i), model, event);
}

/* NULL unless the step is an instruction. */
static const ModelFrame *running_frame(const Model *model) {
    return model_is_at(model, EVENT_INSTRUCTION) ? model_top_frame(model_current_thread(model)) : NULL;
}

static bool is_hit(const Breakpoint *breakpoint, const Model *model, Error *error) {
    const ModelFrame *frame = running_frame(model);
    if (!frame || !breakpoint_lies_at(breakpoint, frame->method, frame->pc)) return false;
    const Expr *condition = breakpoint->filter ? breakpoint->filter->condition : NULL;
    bool is_true;
    return !condition || !frame_test(model, frame, condition, &is_true, error) || is_true;
}

static bool stops_in_code(const Lookout *lookout, const Breakpoint *breakpoint, const Model *model) {
    bool has_hit = is_hit(breakpoint, model, NULL);
    HitTally *tally = tally_of(lookout, breakpoint->filter);
    if (!tally) return has_hit;
    if (tally->due_step == NO_STEP && tally->counted_to == model->step && model->phase == MODEL_AT_STEP) {
        tally->counted_to++;
        if (has_hit && ++tally->hits == breakpoint->filter->wanted_hit) tally->due_step = model->step;
    }
    return has_hit &&
           (breakpoint->filter->goes_on ? model->step >= tally->due_step : model->step == tally->due_step);
}

static bool is_about_to_write(const Breakpoint *watch, const Model *model) {
    const ModelFrame *frame = running_frame(model);
    Opcode opcode = frame ? model_method_code(frame->method)->bytes.data[frame->pc] : OP_nop;
    if (opcode != OP_putfield && opcode != OP_putstatic && !opcode_is_array_store(opcode)) return false;
    Location place = model_next_access(model).place;
    return memcmp(&watch->place, &place, sizeof place) == 0;
}

bool lookout_stops_here(void *context, const Model *model) {
    Lookout *lookout = context;
    bool stops = lookout->has_seen_write && !lookout->is_write_foreseen;
    lookout->has_seen_write = lookout->is_write_foreseen = false;
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const Breakpoint *breakpoint = breakpoint_at(lookout->breakpoints, i);
        if (breakpoint->kind == BREAK_AT_WRITE)
            lookout->is_write_foreseen |= is_about_to_write(breakpoint, model);
        else
            stops |= stops_in_code(lookout, breakpoint, model);
    }
    return stops || lookout->is_write_foreseen;
}

bool breakpoints_check_here(const Breakpoints *breakpoints, const Model *model, Error *error) {
    for (uint32_t i = 0; i < breakpoints->len; i++) {
        const Breakpoint *breakpoint = breakpoint_at(breakpoints, i);
        g_auto(Error) problem = {0};
        if (breakpoint->filter && is_hit(breakpoint, model, &problem) && problem.message)
            return error_set(error, _("The condition at %s cannot be worked out. %s"), breakpoint->label,
                             problem.message);
    }
    return true;
}

/* ---- Having the VM look out ---- */

static void add_code_stop(StopRequest *request, const Breakpoint *breakpoint, bool counts, uint64_t hits) {
    CodeStop stop = {hit_counter_new(breakpoint_location(breakpoint), 1),
                     break_filter_ref(breakpoint->filter), counts, hits, .due_step = NO_STEP};
    g_array_append_val(request->breakpoints, stop);
}

static void add_watchpoint(StopRequest *request, const Breakpoint *watch) {
    Watchpoint watchpoint = {watch->place.object, watch->place.class_id, watch->place.index,
                             g_strdup(watch->field)};
    g_array_append_val(request->watchpoints, watchpoint);
}

/* Whether it stops at each of its hits from that step on. */
static bool stops_always(const Breakpoint *breakpoint, const HitTally *tally, uint64_t step) {
    return !tally || (breakpoint->filter->goes_on && tally->due_step < step);
}

bool lookout_add_stops(const Lookout *lookout, uint64_t step, StopRequest *request) {
    if (lookout->has_seen_write || lookout->is_write_foreseen || lookout_first_uncounted(lookout) < step)
        return false;
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const Breakpoint *one = breakpoint_at(lookout->breakpoints, i);
        const HitTally *tally = tally_at(lookout, i);
        if (one->is_collectors) return false;
        if (one->kind == BREAK_AT_WRITE) {
            add_watchpoint(request, one);
        } else if (stops_always(one, tally, step)) {
            add_code_stop(request, one, false, 0);
        } else if (tally->due_step == NO_STEP && tally->counted_to == step) {
            add_code_stop(request, one, true, tally->hits);
        } else {
            uint64_t next = tally->due_step == NO_STEP ? tally->counted_to : tally->due_step;
            if (next >= step) request->last_step = MIN(request->last_step, next);
        }
    }
    return true;
}

static StopRequest *survey_new(uint64_t limit) {
    StopRequest *request = stop_request_new();
    request->is_survey = true;
    request->last_step = limit;
    return request;
}

StopRequest *lookout_survey_hits(const Lookout *lookout, uint64_t limit) {
    StopRequest *request = survey_new(limit);
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const HitTally *tally = tally_at(lookout, i);
        if (tally && tally->due_step == NO_STEP && tally->counted_to < limit)
            add_code_stop(request, breakpoint_at(lookout->breakpoints, i), true, 0);
    }
    return request;
}

StopRequest *lookout_survey_stops(const Lookout *lookout, uint64_t limit) {
    g_autoptr(StopRequest) request = survey_new(limit);
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const Breakpoint *one = breakpoint_at(lookout->breakpoints, i);
        if (one->is_collectors) return NULL;
        if (one->kind == BREAK_AT_WRITE)
            add_watchpoint(request, one);
        else if (stops_always(one, tally_at(lookout, i), limit))
            add_code_stop(request, one, false, 0);
    }
    return g_steal_pointer(&request);
}

void lookout_take_counts(const Lookout *lookout, const StopRequest *request, uint64_t step) {
    for (guint i = 0; i < request->breakpoints->len; i++) {
        const CodeStop *stop = stop_request_breakpoint(request, i);
        HitTally *tally = stop->counts ? tally_of(lookout, stop->filter) : NULL;
        if (tally && tally->due_step == NO_STEP && step >= tally->counted_to)
            *tally = (HitTally){stop->hits, step, stop->due_step};
    }
}
