#include "vm/threads/thread.h"

#include "classfile/modified_utf8.h"
#include "debug/idle_threads.h"
#include "vm/interpreter/frame.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

/* Of -Xss, HotSpot spends this much on guard pages and its own frames. */
#define STACK_OVERHEAD 104160
#define SMALLEST_STACK (136 * KB)
#define LARGEST_STACK (1 * GB)
#define STACK_RESERVE (64 * KB)
#define HANDLES_OF_ONE_NATIVE (1 * MB) /* one for each member of the largest class, and to spare */
#define C_STACK_SIZE_FACTOR 4
#define SMALLEST_C_STACK (2 * MB)

static void run_body(void *data) {
    Thread *thread = data;
    thread->body(thread);
    tlab_retire(thread);
    scheduler_finish(thread);
}

/* One reservation holds the JVM stack, its reserve, room for a last call's arguments, and the handles. */
static bool make_stacks(Thread *thread, size_t stack_size) {
    size_t size = align_up(CLAMP(stack_size, SMALLEST_STACK, LARGEST_STACK), sizeof(Slot));
    size_t handles_start = size + 2 * STACK_RESERVE;
    thread->memory_size = handles_start + size + HANDLES_OF_ONE_NATIVE;
    thread->memory = pages_reserve(thread->memory_size);
    thread->fiber = fiber_new(MAX(SMALLEST_C_STACK, size_saturated(C_STACK_SIZE_FACTOR * (uint64_t)size)),
                              run_body, thread);
    if (!thread->memory || !thread->fiber) return false;
    thread->handles = (Ref *)((uint8_t *)thread->memory + handles_start);
    thread->stack_limit = (Slot *)thread->memory + (size - STACK_OVERHEAD) / sizeof(Slot);
    thread->frame = thread->memory;
    *thread->frame = (Frame){.top = frame_operands(thread->frame),
                             .mode = thread->is_system ? MODE_HOUSEKEEPING : MODE_FOLDED};
    return true;
}

Thread *thread_new(Vm *vm, size_t stack_size, bool is_daemon, bool is_system, ThreadBody *body) {
    Thread *thread = g_new(Thread, 1);
    *thread = (Thread){.vm = vm,
                       .body = body,
                       .is_daemon = is_daemon,
                       .is_system = is_system,
                       .among_all.data = thread,
                       .in_queue.data = thread,
                       .scratch = g_ptr_array_new_with_free_func(g_free),
                       .held_told = g_array_new(FALSE, FALSE, sizeof(ObjectId))};
    /* HotSpot's compiled frames are the smaller ones, and ours may be the larger. */
    if (!make_stacks(thread,
                     vm->options.compiler.is_mixed ? 2 * MIN(stack_size, LARGEST_STACK) : stack_size)) {
        thread_free(thread);
        return NULL;
    }
    tlab_init(thread);
    scheduler_add(thread);
    return thread;
}

void thread_free(Thread *thread) {
    fiber_free(thread->fiber);
    pages_release(thread->memory, thread->memory_size);
    g_ptr_array_unref(thread->scratch);
    g_array_unref(thread->held_told);
    g_free(thread);
}

Thread *thread_of(const Vm *vm, Ref object) {
    return vm->scheduler.by_id->pdata[field_get(vm, object, "eetop").l];
}

Ref thread_settings(const Vm *vm, Ref object) {
    return object && vm->jdk->has_thread_holder ? field_get(vm, object, "holder").ref : object;
}

char *thread_name(const Thread *thread) {
    if (!thread->object) return g_strdup("");
    size_t count;
    g_autofree uint16_t *units =
        string_units(thread->vm, field_get(thread->vm, thread->object, "name").ref, &count);
    return utf16_to_utf8(units, count);
}

void thread_bind(Thread *thread, Ref object) {
    thread->object = object;
    field_set(thread->vm, object, "eetop", slot_long(thread->id));
}

static Delays *delays_of(Thread *thread, ThreadState state) {
    if (state == THREAD_BLOCKED) return &thread->blocked;
    return state == THREAD_WAITING || state == THREAD_TIMED_WAITING ? &thread->waited : NULL;
}

void thread_count_delay(Thread *thread) {
    Delays *delays = delays_of(thread, thread->state);
    int64_t now = os_uptime(thread->vm);
    if (delays && thread->vm->management.monitors_contention) delays->time += now - thread->state_since;
    thread->state_since = now;
}

void thread_set_state(Thread *thread, ThreadState state) {
    /* The bits of JVMTI, which Thread.getState() reads. */
    static const int32_t statuses[] = {
        [THREAD_RUNNABLE] = 0x5,        [THREAD_BLOCKED] = 0x401,  [THREAD_WAITING] = 0x191,
        [THREAD_TIMED_WAITING] = 0x1A1, [THREAD_TERMINATED] = 0x2,
    };
    thread_count_delay(thread);
    Delays *delays = delays_of(thread, state);
    if (delays) delays->count++;
    thread->state = state;
    Ref settings = thread_settings(thread->vm, thread->object);
    if (settings) field_set(thread->vm, settings, "threadStatus", slot_int(statuses[state]));
    tracer_note_stale(thread);
}

void thread_use_reserve(Thread *thread, bool is_open) {
    ptrdiff_t slots = STACK_RESERVE / sizeof(Slot);
    thread->stack_limit += is_open ? slots : -slots;
    thread->is_in_reserve = is_open;
}

bool thread_is_idle(const Thread *thread) {
    for (const Frame *frame = thread->frame; frame->method && !frame->method->holder->is_user;
         frame = frame->caller) {
        g_autofree char *name = class_java_name(frame->method->holder);
        if (idleness_in(name, frame->method->name)) return true;
    }
    return false;
}
