#include "vm/runtime/os.h"

#include "platform/system.h"
#include "vm/schedule/control.h"

#define START_UP_TIME (3 * NANOSECONDS_PER_MILLISECOND)

enum {
    POLL_MILLISECONDS = 4, /* how soon a waiting VM notices that its viewer has gone */
};

/* With a date in whole milliseconds, currentTimeMillis ticks at the same instructions in each run. */
void os_init(Vm *vm) {
    int64_t milliseconds = outside_figure(vm, "date", g_get_real_time() / G_TIME_SPAN_MILLISECOND);
    vm->os = (Os){.start_date = milliseconds * NANOSECONDS_PER_MILLISECOND,
                  .resources = g_hash_table_new(NULL, NULL)};
}

static void release_resource(gpointer resource, gpointer release, G_GNUC_UNUSED gpointer unused) {
    ((GDestroyNotify)release)(resource);
}

void os_clear(Os *os) {
    g_hash_table_foreach(os->resources, release_resource, NULL);
    g_hash_table_unref(os->resources);
}

void os_own(Vm *vm, void *resource, GDestroyNotify release) {
    g_hash_table_insert(vm->os.resources, resource, (gpointer)release);
}

void os_release(Vm *vm, void *resource) {
    gpointer release;
    if (g_hash_table_steal_extended(vm->os.resources, resource, NULL, &release))
        release_resource(resource, release, NULL);
}

int64_t os_uptime(const Vm *vm) {
    const Scheduler *scheduler = &vm->scheduler;
    int64_t idle_time = scheduler->is_controlled ? control_idle_time(scheduler->control) : vm->os.idle_time;
    return (vm->phase == PHASE_BOOT ? 0 : START_UP_TIME) + scheduler_busy_time(scheduler) + idle_time;
}

int64_t os_date(const Vm *vm) {
    return vm->os.start_date + os_uptime(vm);
}

/* A VM that has lost its viewer may stray from the run, so it must not settle what the others find. */
static void poll_journal(Vm *vm) {
    if (!tracer_has_lost_viewer(&vm->tracer))
        journal_poll_input(vm->options.journal, &vm->os.input, vm->tracer.step_count, vm->options.input);
}

/* Whether a read would not wait. */
static bool has_input(Vm *vm) {
    if (!vm->options.journal) return can_read(vm->options.input, 0);
    const InputCursor *cursor = &vm->os.input;
    if (input_cursor_unread(cursor) == 0) poll_journal(vm);
    return input_cursor_unread(cursor) > 0 || cursor->latest.is_last;
}

static bool has_input_for_idle(Vm *vm) {
    Journal *journal = vm->options.journal;
    return journal ? journal_take_next_input(journal, &vm->os.input, vm->options.input) : has_input(vm);
}

/* The viewer hears of it only if the input is not there yet. */
static void await_input(Vm *vm) {
    if (has_input_for_idle(vm)) return;
    tracer_await_input(vm, true);
    while (tracer_poll_viewer(vm) && !has_input_for_idle(vm))
        journal_await_input(vm->options.journal, vm->options.input, POLL_MILLISECONDS);
    tracer_await_input(vm, false);
}

void os_poll_input(Vm *vm) {
    if (vm->os.readers.head && has_input(vm)) scheduler_wake_all(&vm->os.readers);
}

void os_poll_signal(Vm *vm) {
    if (!vm->options.signal || !*vm->options.signal || *vm->options.signal == vm->os.seen_signal ||
        vm->phase != PHASE_PROGRAM)
        return;
    vm->os.seen_signal = *vm->options.signal;
    signal_deliver(vm, vm->os.seen_signal);
}

/* A signal cuts it short. */
static void idle_for_real(Vm *vm, int64_t nanoseconds) {
    if (!vm->os.readers.head) {
        if (system_sleep(nanoseconds)) vm->os.idle_time += nanoseconds;
        return;
    }
    int64_t start = g_get_monotonic_time();
    can_read(vm->options.input, nanoseconds == WAIT_FOREVER
                                    ? -1
                                    : (int)MIN(nanoseconds / NANOSECONDS_PER_MILLISECOND + 1, INT_MAX));
    vm->os.idle_time += (g_get_monotonic_time() - start) * 1000;
}

void os_idle(Vm *vm, int64_t nanoseconds) {
    if (vm->options.sleeps_for_real) {
        idle_for_real(vm, nanoseconds);
    } else if (nanoseconds != WAIT_FOREVER) {
        vm->os.idle_time += nanoseconds;
    } else {
        await_input(vm);
    }
    os_poll_input(vm);
}

ssize_t os_read_input(Thread *thread, uint8_t *buffer, size_t size) {
    Vm *vm = thread->vm;
    while (!has_input(vm))
        scheduler_wait(thread, (Awaited){.kind = AWAITS_INPUT}, &vm->os.readers, WAIT_FOREVER);
    Journal *journal = vm->options.journal;
    ssize_t count = journal ? journal_read_input(journal, &vm->os.input, buffer, size)
                    : vm->options.input < 0
                        ? 0
                        : (ssize_t)HOST_CALL(CALL_READ, vm->options.input, .answer = buffer, .room = size);
    if (count > 0) trace_output(vm, STREAM_IN, (Bytes){buffer, (size_t)count});
    return count;
}

int64_t os_available_input(Vm *vm) {
    if (!vm->options.journal) return outside_call(vm, (SystemCall){CALL_AVAILABLE, .file = STDIN_FILENO});
    poll_journal(vm);
    return (int64_t)input_cursor_unread(&vm->os.input);
}

bool os_write_console(Vm *vm, Stream stream, Bytes bytes) {
    trace_output(vm, stream, bytes);
    return !vm->options.prints_output ||
           write_fully(stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO, bytes);
}

bool os_write_output(Vm *vm, Stream stream, Bytes bytes) {
    /* What the JDK says before the program starts is the reason why it will not. */
    if (stream == STREAM_ERR && vm->phase < PHASE_PROGRAM) {
        g_string_append_len(vm->failure, (const char *)bytes.data, (gssize)bytes.size);
        return true;
    }
    return os_write_console(vm, stream, bytes);
}
