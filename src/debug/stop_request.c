#include "debug/stop_request.h"

#include "base/remote.h"
#include "classfile/bytecode.h"

/* ---- Counting hits ---- */

static void free_plan(void *item) {
    HitPlan *plan = item;
    if (!plan) return;
    if (plan->edges) g_array_unref(plan->edges);
    g_free(plan->entries);
    g_free(plan);
}

static void free_notes(void *notes) {
    if (notes) g_array_unref(notes);
}

HitCounter *hit_counter_new(CodeLocation location, uint64_t wanted) {
    HitCounter *counter = g_atomic_rc_box_new(HitCounter);
    *counter = (HitCounter){location, 0, wanted, g_ptr_array_new_with_free_func(free_plan),
                            g_ptr_array_new_with_free_func(free_notes)};
    return counter;
}

HitCounter *hit_counter_ref(HitCounter *counter) {
    return g_atomic_rc_box_acquire(counter);
}

static void clear_counter(void *box) {
    HitCounter *counter = box;
    counter->location.free_data(counter->location.data);
    g_ptr_array_unref(counter->plans);
    g_ptr_array_unref(counter->notes);
}

void hit_counter_unref(void *counter) {
    g_atomic_rc_box_release_full(counter, clear_counter);
}

FrameNote *hit_counter_add_note(HitCounter *counter, ThreadId thread, uint32_t depth) {
    if (thread >= counter->notes->len) g_ptr_array_set_size(counter->notes, (int)thread + 1);
    GArray **notes = (GArray **)&counter->notes->pdata[thread];
    if (!*notes) *notes = g_array_new(false, true, sizeof(FrameNote));
    return &g_array_index(g_array_set_size(*notes, depth + 1), FrameNote, depth);
}

/* ---- Planning ---- */

typedef struct {
    const CodeLocation *location;
    const FrameCode *method;
    OptimisedCode optimised;
    const HitPlan *replaced; /* of the original, if this version takes over its frame at the head of a loop */
    uint16_t hits;
} Planner;

static void count_covered(void *context, SourceSpot spot, int32_t previous) {
    Planner *planner = context;
    const CodeLocation *location = planner->location;
    if (planner->replaced && previous == FROM_LOOP_END) return;
    planner->hits +=
        location->is_hit(location->data, &planner->method->scopes[spot.scope], previous, spot.at);
}

static uint16_t hits_of_edge(Planner *planner, int32_t from, uint32_t to) {
    planner->hits = 0;
    if (!planner->method->provenance) {
        count_covered(planner, (SourceSpot){0, (uint16_t)to}, from);
    } else {
        if (planner->location->ignores_path) from = coverage_pc_above(planner->method->code, to);
        coverage_visit(&planner->optimised, from, to, count_covered, planner);
    }
    return planner->hits;
}

static void add_edge(GArray *edges, Planner *planner, uint32_t from, uint32_t to) {
    if (to >= planner->method->code->bytes.size) return; /* code that is never reached may run off the end */
    PlanEdge edge = {planner->method->id, (uint16_t)from, (uint16_t)to,
                     hits_of_edge(planner, (int32_t)from, to)};
    g_array_append_val(edges, edge);
}

/* A subroutine may return to the instruction after any jsr. */
static void add_returns(GArray *edges, Planner *planner, uint32_t ret) {
    const Code *code = planner->method->code;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc))
        if (bytecode_at(code, pc).general == OP_jsr)
            add_edge(edges, planner, ret, pc + bytecode_length(code, pc));
}

static GArray *flow_edges(Planner *planner) {
    const Code *code = planner->method->code;
    GArray *edges = g_array_new(false, false, sizeof(PlanEdge));
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) {
        Bytecode instruction = bytecode_at(code, pc);
        if (bytecode_falls_through(&instruction)) add_edge(edges, planner, pc, pc + instruction.length);
        for (uint32_t i = 0; i < bytecode_target_count(&instruction); i++)
            add_edge(edges, planner, pc, (uint32_t)bytecode_target(&instruction, i));
        if (instruction.general == OP_ret) add_returns(edges, planner, pc);
        for (uint32_t i = 0; i < code->handler_count; i++)
            if (handler_covers(&code->handlers[i], pc))
                add_edge(edges, planner, pc, code->handlers[i].handler_pc);
    }
    return edges;
}

static void list_edge(HitPlan *plan, PlanEdge edge) {
    if (!plan->edges) plan->edges = g_array_new(false, false, sizeof(PlanEdge));
    g_array_append_val(plan->edges, edge);
}

/* A loop's version starts in place of the loop's head, and counts as that would have. */
static uint16_t plan_entry(HitPlan *plan, Planner *planner) {
    uint16_t own = hits_of_edge(planner, FROM_CALLER, 0);
    const HitPlan *replaced = planner->replaced;
    if (!replaced || !replaced->entries) return own;
    int32_t head = planner->method->provenance->loop_pc;
    for (guint i = 0; replaced->edges && i < replaced->edges->len; i++) {
        PlanEdge edge = g_array_index(replaced->edges, PlanEdge, i);
        if (edge.to == head) list_edge(plan, (PlanEdge){edge.from_method, edge.from, 0, own + edge.hits});
    }
    return own + replaced->entries[head].hits;
}

/* An edge that counts for less than others is noted at its start, and wherever the frame goes from there the
 * note is wiped. A frame that is thrown out leaves its note behind, for the next call to wipe at pc 0. */
static void fill_plan(HitPlan *plan, Planner *planner) {
    const FrameCode *method = planner->method;
    g_autoptr(GArray) graph = flow_edges(planner);
    g_autofree PlanEntry *entries = g_new0(PlanEntry, method->code->bytes.size);
    const PlanEdge *edges = (const PlanEdge *)graph->data;
    entries[0].hits = plan_entry(plan, planner);
    for (guint i = 0; i < graph->len; i++)
        if (edges[i].to) entries[edges[i].to].hits = MAX(entries[edges[i].to].hits, edges[i].hits);
    for (guint i = 0; i < graph->len; i++) {
        if (edges[i].hits == entries[edges[i].to].hits) continue;
        list_edge(plan, edges[i]);
        entries[edges[i].from].is_noted = true;
    }
    for (guint i = 0; i < graph->len; i++) entries[edges[i].to].is_marked |= entries[edges[i].from].is_noted;
    bool has_marks = false;
    entries[0].is_marked |= plan->edges != NULL;
    for (size_t pc = 0; pc < method->code->bytes.size; pc++)
        has_marks |= entries[pc].is_marked |= entries[pc].hits || entries[pc].is_noted;
    if (has_marks) plan->entries = g_steal_pointer(&entries);
}

const HitPlan *hit_counter_plan(HitCounter *counter, const FrameCode *method) {
    if (method->id >= counter->plans->len) g_ptr_array_set_size(counter->plans, (int)method->id + 1);
    if (counter->plans->pdata[method->id]) return counter->plans->pdata[method->id];
    uint32_t scope_count = method->provenance ? method->provenance->scope_count : 1;
    g_autofree const Code **originals = g_new(const Code *, scope_count);
    for (uint32_t i = 0; i < scope_count; i++)
        originals[i] = method->scopes[i].member ? method->scopes[i].member->code : NULL;
    Planner planner = {&counter->location, method, {method->code, method->provenance, originals}, NULL, 0};
    if (originals[0] && method->provenance && method->provenance->loop_pc >= 0 &&
        !counter->location.ignores_path)
        planner.replaced =
            hit_counter_plan(counter, &(FrameCode){method->scopes->id, originals[0], NULL, method->scopes});
    HitPlan *plan = counter->plans->pdata[method->id] = g_new0(HitPlan, 1);
    if (originals[0]) fill_plan(plan, &planner);
    return plan;
}

/* ---- Requests ---- */

ThrowCounter *throw_counter_new(ThrowKind least, uint64_t wanted) {
    ThrowCounter counter = {least, 0, wanted};
    return g_atomic_rc_box_dup(sizeof counter, &counter);
}

static void clear_watchpoint(void *item) {
    g_free(((Watchpoint *)item)->field);
}

static void clear_code_stop(void *item) {
    CodeStop *stop = item;
    hit_counter_unref(stop->places);
    break_filter_unref(stop->filter);
}

StopRequest *stop_request_new(void) {
    StopRequest *request = g_atomic_rc_box_new0(StopRequest);
    request->last_step = request->latest_stop = NO_STEP;
    request->breakpoints = g_array_new(false, true, sizeof(CodeStop));
    g_array_set_clear_func(request->breakpoints, clear_code_stop);
    request->throw_counters = g_ptr_array_new_with_free_func(g_atomic_rc_box_release);
    request->counters = g_ptr_array_new_with_free_func(hit_counter_unref);
    request->watchpoints = g_array_new(false, false, sizeof(Watchpoint));
    g_array_set_clear_func(request->watchpoints, clear_watchpoint);
    return request;
}

StopRequest *stop_request_ref(StopRequest *request) {
    return g_atomic_rc_box_acquire(request);
}

static void clear_request(void *box) {
    StopRequest *request = box;
    g_array_unref(request->breakpoints);
    g_ptr_array_unref(request->throw_counters);
    g_ptr_array_unref(request->counters);
    g_array_unref(request->watchpoints);
}

void stop_request_unref(StopRequest *request) {
    g_atomic_rc_box_release_full(request, clear_request);
}

/* ---- Between processes ---- */

/* Its plans are made again on the other side. */
static HitCounter *copy_counter(Message *message, HitCounter *counter) {
    CodeLocation location = counter ? counter->location : (CodeLocation){0};
    MESSAGE_COPY(message, location);
    location.data = location.copy_data(message, counter ? location.data : NULL);
    return counter ? counter : hit_counter_new(location, 0);
}

static BreakFilter *copy_filter(Message *message, BreakFilter *filter) {
    const char *condition = message_copy_text(message, filter ? filter->condition_text : NULL);
    const char *count = message_copy_text(message, filter ? filter->count_text : NULL);
    return message->is_read && condition ? break_filter_new(condition, count, NULL) : filter;
}

static void copy_watchpoint(Message *message, Watchpoint *watchpoint) {
    MESSAGE_COPY(message, *watchpoint);
    const char *field = message_copy_text(message, watchpoint->field);
    if (message->is_read) watchpoint->field = g_strdup(field);
}

static GPtrArray *copy_length(Message *message, GPtrArray *list) {
    g_ptr_array_set_size(list, (int)message_copy_count(message, list->len));
    return list;
}

StopRequest *stop_request_copy(Message *message, StopRequest *request) {
    if (!request) request = stop_request_new();
    g_array_set_size(request->breakpoints, message_copy_count(message, request->breakpoints->len));
    for (guint i = 0; i < request->breakpoints->len; i++) {
        CodeStop *stop = stop_request_breakpoint(request, i);
        stop->places = copy_counter(message, stop->places);
        stop->filter = copy_filter(message, stop->filter);
        MESSAGE_COPY(message, stop->counts);
        MESSAGE_COPY(message, stop->thread);
        MESSAGE_COPY(message, stop->depth);
    }
    GPtrArray *counters = copy_length(message, request->counters);
    for (guint i = 0; i < counters->len; i++) counters->pdata[i] = copy_counter(message, counters->pdata[i]);
    counters = copy_length(message, request->throw_counters);
    for (guint i = 0; message->is_read && i < counters->len; i++)
        counters->pdata[i] = throw_counter_new(THROW_NEW, 0);
    g_array_set_size(request->watchpoints, message_copy_count(message, request->watchpoints->len));
    for (guint i = 0; i < request->watchpoints->len; i++)
        copy_watchpoint(message, &g_array_index(request->watchpoints, Watchpoint, i));
    MESSAGE_COPY(message, request->frame);
    MESSAGE_COPY(message, request->thread);
    MESSAGE_COPY(message, request->step_types);
    MESSAGE_COPY(message, request->last_step);
    MESSAGE_COPY(message, request->is_survey);
    stop_request_copy_progress(message, request);
    return request;
}

static void copy_hits(Message *message, HitCounter *counter) {
    MESSAGE_COPY(message, counter->count);
    MESSAGE_COPY(message, counter->wanted);
    copy_length(message, counter->notes);
    for (ThreadId thread = 0; thread < counter->notes->len; thread++) {
        const GArray *notes = counter->notes->pdata[thread];
        guint depth = message_copy_count(message, notes ? notes->len : 0);
        if (depth == 0) continue;
        FrameNote *top = hit_counter_add_note(counter, thread, depth - 1);
        message_copy(message, top - (depth - 1), depth * sizeof *top);
    }
}

void stop_request_copy_progress(Message *message, StopRequest *request) {
    for (guint i = 0; i < request->breakpoints->len; i++) {
        MESSAGE_COPY(message, stop_request_breakpoint(request, i)->hits);
        MESSAGE_COPY(message, stop_request_breakpoint(request, i)->due_step);
    }
    for (guint i = 0; i < request->counters->len; i++) copy_hits(message, request->counters->pdata[i]);
    for (guint i = 0; i < request->throw_counters->len; i++)
        message_copy(message, request->throw_counters->pdata[i], sizeof(ThrowCounter));
    MESSAGE_COPY(message, request->latest_stop);
    MESSAGE_COPY(message, request->has_seen_write);
    MESSAGE_COPY(message, request->needs_no_lead_in);
}
