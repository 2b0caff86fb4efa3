#include "vm/heap/roots.h"
#include "vm/threads/monitor.h"
#include "vm/trace/describe.h"

static void describe_frame(Thread *thread, const Frame *frame) {
    Vm *vm = thread->vm;
    describe_method(vm, frame->method);
    FrameMap map = frame_map(frame);
    uint32_t count = map.local_count + map.operand_count;
    for (uint32_t i = 0; vm->tracer.summary.is_on && i < count; i++)
        if (map.slots[i].type == SLOT_REF) summary_reveal(vm, frame_slot(frame, &map, i)->ref);
    EventRoom room =
        channel_add(vm->tracer.channel, EVENT_FRAME, sizeof(FrameEvent), count * (sizeof(uint64_t) + 1));
    *(FrameEvent *)room.fields = (FrameEvent){thread->id,
                                              frame->depth - 1,
                                              frame->method->id,
                                              frame->ip ? frame->ip->pc : 0,
                                              (uint16_t)map.local_count,
                                              (uint16_t)map.operand_count,
                                              frame->is_stepped};
    uint64_t *values = room.tail;
    uint8_t *types = (uint8_t *)(values + count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = map.slots[i].type;
        values[i] = told_value(vm, *frame_slot(frame, &map, i), map.slots[i].type);
    }
}

/* A frame that waits for a call cannot change, and neither can any beneath it. */
static void describe_stack(Thread *thread) {
    Frame *top = thread->frame;
    if (!top->method) {
        describe_send(thread->vm, (Event){EVENT_STACK, .stack = {thread->id, 0}});
        return;
    }
    /* A call changes only one, which needs no list. */
    const Frame *lowest = NULL;
    GSList *higher = NULL;
    for (Frame *frame = top->caller; frame->method && !frame->is_described; frame = frame->caller) {
        frame->is_described = true;
        if (lowest) higher = g_slist_prepend(higher, (void *)lowest);
        lowest = frame;
    }
    if (lowest) describe_frame(thread, lowest);
    for (; higher; higher = g_slist_delete_link(higher, higher)) describe_frame(thread, higher->data);
    describe_frame(thread, top);
}

static void add_held(void *context, Ref *place) {
    ObjectId number = object_number(context, *place);
    if (number) tail_add(context, &number, sizeof number);
}

typedef struct {
    const Thread *thread;
    uint32_t count;
    bool differs;
} HeldComparison;

static ALWAYS_INLINE void compare_held(void *context, Ref *place) {
    HeldComparison *comparison = context;
    const GArray *told = comparison->thread->held_told;
    if (!*place) return;
    comparison->differs |=
        comparison->count >= told->len ||
        g_array_index(told, ObjectId, comparison->count) != object_number(comparison->thread->vm, *place);
    comparison->count++;
}

static bool has_held_changed(Thread *thread) {
    HeldComparison comparison = {.thread = thread};
    roots_visit_held(thread, compare_held, &comparison);
    return comparison.differs || comparison.count != thread->held_told->len;
}

static void reveal_held(void *context, Ref *place) {
    summary_reveal(context, *place);
}

static void describe_held(Thread *thread) {
    roots_visit_held(thread, reveal_held, thread->vm);
    GByteArray *tail = thread->vm->tracer.tail;
    roots_visit_held(thread, add_held, thread->vm);
    g_array_append_vals(g_array_set_size(thread->held_told, 0), tail->data, tail->len / sizeof(ObjectId));
    describe_send(thread->vm, (Event){EVENT_HELD, .held = {thread->id}});
}

static void tail_add_name(const Thread *thread) {
    g_autofree char *name = thread_name(thread);
    tail_add(thread->vm, name, strlen(name) + 1);
}

static void describe_state(Thread *thread) {
    Vm *vm = thread->vm;
    tail_add_name(thread);
    describe_send(
        vm, (Event){EVENT_THREAD, .thread = {thread->id, object_number(vm, thread->object), thread->state,
                                             thread->is_daemon, thread->is_system, thread->awaited}});
}

static void describe_thread(Thread *thread) {
    if (!thread->object) return; /* it has not run yet */
    if (thread->is_stale) describe_state(thread);
    thread->is_stale = false;
    describe_stack(thread);
    if (has_held_changed(thread)) describe_held(thread);
}

void tracer_note_stale(Thread *thread) {
    thread->is_stale = thread->vm->tracer.has_stale_threads = true;
}

void describe_changed_threads(Vm *vm, Thread *running) {
    for (GList *link = vm->scheduler.threads.head; link && vm->tracer.has_stale_threads; link = link->next) {
        Thread *thread = link->data;
        if (thread->is_stale && thread != running) describe_thread(thread);
    }
    vm->tracer.has_stale_threads = false;
    if (running) describe_thread(running);
}

void trace_turn(const Thread *next) {
    Vm *vm = next->vm;
    if (!vm->tracer.channel || !vm->tracer.has_begun) return;
    if (vm->tracer.stops) skip_hear_turn(&vm->tracer, next->id);
    tail_add_name(next);
    TurnEvent turn = {vm->tracer.step_count, next->id, vm->scheduler.turn.reason, next->is_system};
    describe_send(vm, (Event){EVENT_TURN, .turn = turn});
}

void trace_wait(const Thread *thread) {
    Vm *vm = thread->vm;
    if (!vm->tracer.channel || !vm->tracer.has_begun || thread->is_system) return;
    describe_send(vm, (Event){EVENT_WAIT, .wait = {vm->tracer.step_count, thread->id, thread->awaited.kind}});
}

void trace_monitor(Vm *vm, const MonitorEvent *monitor) {
    if (summary_hides(&vm->tracer.summary, vm, monitor->object)) return;
    describe_send(vm, (Event){EVENT_MONITOR, .monitor = *monitor});
}

void describe_all_threads(Vm *vm) {
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        Thread *thread = link->data;
        for (Frame *frame = thread->frame; frame; frame = frame->caller) frame->is_described = false;
        g_array_set_size(thread->held_told, 0);
        thread->is_stale = true;
        describe_thread(thread);
        if (thread->tlab.buffer.bottom) trace_tlab(thread);
    }
    for (guint i = 1; i < vm->scheduler.monitors->len; i++) {
        const Monitor *monitor = vm->scheduler.monitors->pdata[i];
        if (monitor->state.owner) trace_monitor(vm, &monitor->state);
    }
}

void trace_thread_end(Thread *thread) {
    describe_state(thread);
    describe_stack(thread);
    describe_send(thread->vm, (Event){EVENT_HELD, .held = {thread->id}});
}
