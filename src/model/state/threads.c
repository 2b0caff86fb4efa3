/* A popped frame keeps its buffer for the next one at that depth, so stepping allocates nothing. */
#include "model/state/threads.h"

static void free_frames(ModelThread *thread) {
    for (uint32_t depth = 0; depth < thread->frame_capacity; depth++) g_free(thread->frames[depth].slots);
    g_clear_pointer(&thread->frames, g_free);
    thread->frame_capacity = 0;
}

void model_thread_free(void *item) {
    ModelThread *thread = item;
    if (!thread) return;
    free_frames(thread);
    g_array_unref(thread->held);
    g_free(thread->name);
    g_free(thread);
}

/* A thread's name; or "thread 12" if it has none, as virtual threads do. Free it with g_free. */
static char *thread_display_name(const char *given, ThreadId id) {
    return *given ? g_strdup(given) : g_strdup_printf(_("thread %u"), id);
}

ModelThread *model_thread_for(GPtrArray *threads, ThreadId id) {
    ModelThread *thread = id_list_get(threads, id);
    if (thread) return thread;
    thread = g_new0(ModelThread, 1);
    thread->id = id;
    thread->held = g_array_new(false, false, sizeof(ObjectId));
    id_list_set(threads, id, thread);
    return thread;
}

static void fold_thread(GPtrArray *threads, const ThreadEvent *event, const char *name) {
    ModelThread *thread = model_thread_for(threads, event->id);
    g_free(thread->name);
    thread->name = thread_display_name(name, event->id);
    thread->object = event->object;
    thread->state = event->state;
    thread->awaited = event->awaited;
    thread->is_daemon = event->is_daemon;
    thread->is_system = event->is_system;
}

void model_thread_reserve(ModelThread *thread, uint32_t depth) {
    uint32_t old = thread->frame_capacity;
    if (depth <= old) return;
    thread->frame_capacity = MAX(depth, 2 * old);
    thread->frames = g_renew(ModelFrame, thread->frames, thread->frame_capacity);
    memset(thread->frames + old, 0, (thread->frame_capacity - old) * sizeof(ModelFrame));
}

void model_frame_reserve(ModelFrame *frame, size_t size) {
    if (size <= frame->slot_capacity) return;
    frame->slots = g_realloc(frame->slots, size);
    frame->slot_capacity = size;
}

static void fold_frame(ModelThread *thread, const ModelMethod *method, const FrameEvent *event, Bytes slots) {
    assert(method && event->depth <= thread->depth);
    thread->depth = event->depth + 1;
    model_thread_reserve(thread, thread->depth);

    ModelFrame *frame = &thread->frames[event->depth];
    frame->method = method;
    frame->depth = event->depth;
    frame->pc = event->pc;
    frame->local_count = event->local_count;
    frame->operand_count = event->operand_count;
    frame->is_stepped = event->is_stepped;
    model_frame_reserve(frame, slots.size);
    if (slots.size) memcpy(frame->slots, slots.data, slots.size);
}

static void fold_stack(ModelThread *thread, const StackEvent *event) {
    assert(event->depth <= thread->depth);
    thread->depth = event->depth;
    if (thread->depth == 0 && thread->state == THREAD_TERMINATED) free_frames(thread);
}

static void fold_held(ModelThread *thread, Bytes ids) {
    g_array_set_size(thread->held, 0);
    g_array_append_vals(thread->held, ids.data, ids.size / sizeof(ObjectId));
}

void model_threads_fold(GPtrArray *threads, const ModelMetaspace *metaspace, const Event *event) {
    switch (event->type) {
    case EVENT_THREAD: fold_thread(threads, &event->thread, (const char *)event->tail.data); break;
    case EVENT_FRAME:
        fold_frame(id_list_get(threads, event->frame.thread),
                   id_list_get(metaspace->methods, event->frame.method), &event->frame, event->tail);
        break;
    case EVENT_STACK: fold_stack(id_list_get(threads, event->stack.thread), &event->stack); break;
    case EVENT_HELD: fold_held(id_list_get(threads, event->held.thread), event->tail); break;
    default: g_assert_not_reached();
    }
}

void model_monitors_fold(GHashTable *monitors, const MonitorEvent *event) {
    if (event->owner)
        g_hash_table_insert(monitors, GUINT_TO_POINTER(event->object), g_memdup2(event, sizeof *event));
    else
        g_hash_table_remove(monitors, GUINT_TO_POINTER(event->object));
}

const ModelFrame *model_stepped_frame(const ModelThread *thread) {
    for (uint32_t depth = thread->depth; depth > 0; depth--) {
        const ModelFrame *frame = &thread->frames[depth - 1];
        if (frame->is_stepped && model_method_code(frame->method)) return frame;
    }
    return NULL;
}

Bytecode model_frame_instruction(const ModelFrame *frame) {
    return bytecode_at(model_method_code(frame->method), frame->pc);
}

int model_frame_line(const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    return code ? code_line_at(code, frame->pc) : -1;
}

const ModelFrame *model_folded_base(const ModelThread *thread, const ModelFrame *frame) {
    while (!frame->is_stepped && frame > thread->frames && !frame[-1].is_stepped) frame--;
    return frame;
}

int model_frame_resume_pc(const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    return code ? (int)(frame->pc + bytecode_at(code, frame->pc).length) : -1;
}

/* ---- The schedule ---- */

enum { MAIN_THREAD = 1, CHANGE_LIMIT = 4 * SCHEDULE_SLICE_LIMIT };

static void lane_free(void *item) {
    Lane *lane = item;
    g_array_unref(lane->changes);
    g_free(lane->name);
    g_free(lane);
}

Lane *schedule_lane_for(Schedule *schedule, ThreadId thread, uint64_t step) {
    Lane *lane = schedule_lane(schedule, thread);
    if (lane) return lane;
    lane = g_new(Lane, 1);
    *lane = (Lane){.thread = thread, .changes = g_array_new(false, false, sizeof(ActivityChange))};
    g_array_append_vals(lane->changes, &(ActivityChange){step, ACTIVITY_READY}, 1);
    g_hash_table_insert(schedule->lanes, GUINT_TO_POINTER(thread), lane);
    return lane;
}

static void set_activity(Schedule *schedule, ThreadId thread, ActivityChange change) {
    Lane *lane = schedule_lane_for(schedule, thread, change.step);
    GArray *changes = lane->changes;
    if (lane_change(lane, changes->len - 1)->step == change.step) g_array_set_size(changes, changes->len - 1);
    if (changes->len && lane_change(lane, changes->len - 1)->activity == change.activity) return;
    if (changes->len == CHANGE_LIMIT) g_array_remove_index(changes, 0);
    g_array_append_val(changes, change);
}

static void begin_slice(Schedule *schedule, ThreadId thread, uint64_t step) {
    if (schedule->slices->len == SCHEDULE_SLICE_LIMIT) g_array_remove_index(schedule->slices, 0);
    g_array_append_vals(schedule->slices, &(Slice){.thread = thread, .start = step}, 1);
    schedule->slice_count++;
}

void schedule_init(Schedule *schedule) {
    *schedule = (Schedule){.slices = g_array_new(false, false, sizeof(Slice)),
                           .lanes = g_hash_table_new_full(NULL, NULL, NULL, lane_free)};
    schedule_lane_for(schedule, MAIN_THREAD, 0)->name = g_strdup("main");
    begin_slice(schedule, MAIN_THREAD, 0);
}

void schedule_clear(Schedule *schedule) {
    g_array_unref(schedule->slices);
    g_hash_table_unref(schedule->lanes);
}

Activity activity_of(AwaitedKind kind) {
    return kind == AWAITS_NOTHING   ? ACTIVITY_READY
           : kind == AWAITS_MONITOR ? ACTIVITY_BLOCKED
                                    : ACTIVITY_WAITING;
}

static gboolean has_ended_before(G_GNUC_UNUSED void *thread, void *item, void *step) {
    const Lane *lane = item;
    const ActivityChange *last = lane_change(lane, lane->changes->len - 1);
    return last->activity == ACTIVITY_ENDED && last->step < *(const uint64_t *)step;
}

static void end_slice(Schedule *schedule, const TurnEvent *turn) {
    Slice *slice = schedule_slice(schedule, schedule->slices->len - 1);
    slice->end = turn->step;
    slice->reason = turn->reason;
    if (!schedule->is_system_running) schedule->handover = *slice;
    if (turn->reason == TURN_THREAD_ENDED)
        set_activity(schedule, slice->thread, (ActivityChange){turn->step, ACTIVITY_ENDED});
    if (slice->end > slice->start) return;
    g_array_set_size(schedule->slices, schedule->slices->len - 1);
    schedule->slice_count--;
}

void schedule_fold_turn(Schedule *schedule, const TurnEvent *turn, const char *name) {
    end_slice(schedule, turn);
    begin_slice(schedule, turn->thread, turn->step);
    schedule->is_system_running = turn->is_system;
    Lane *lane = schedule_lane_for(schedule, turn->thread, turn->step);
    g_free(lane->name);
    lane->name = thread_display_name(name, turn->thread);
    if (++schedule->turn_count % SCHEDULE_SLICE_LIMIT == 0)
        g_hash_table_foreach_remove(schedule->lanes, has_ended_before, &schedule_slice(schedule, 0)->start);
}

void schedule_fold_wait(Schedule *schedule, const WaitEvent *wait) {
    schedule->has_company |= wait->thread != MAIN_THREAD;
    set_activity(schedule, wait->thread, (ActivityChange){wait->step, activity_of(wait->kind)});
}
