#include "vm/runtime/world.h"

#include "vm/threads/lifecycle.h"
#include "vm/threads/thread.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define START_UP_TIME (3 * NANOSECONDS_PER_MILLISECOND)

enum {
    NANOSECONDS_PER_INSTRUCTION = 2,
    POLL_MILLISECONDS = 4, /* how soon a waiting VM notices that its viewer has gone */
};

void world_init(World *world) {
    *world = (World){.start_date = g_get_real_time() / 1000 * NANOSECONDS_PER_MILLISECOND,
                     .idle_time = START_UP_TIME,
                     .resources = g_hash_table_new(NULL, NULL)};
}

static void release_resource(gpointer resource, gpointer release, G_GNUC_UNUSED gpointer unused) {
    ((GDestroyNotify)release)(resource);
}

void world_clear(World *world) {
    g_hash_table_foreach(world->resources, release_resource, NULL);
    g_hash_table_unref(world->resources);
}

void world_own(Vm *vm, void *resource, GDestroyNotify release) {
    g_hash_table_insert(vm->world.resources, resource, (gpointer)release);
}

void world_release(Vm *vm, void *resource) {
    gpointer release;
    if (g_hash_table_steal_extended(vm->world.resources, resource, NULL, &release))
        release_resource(resource, release, NULL);
}

int64_t world_uptime(const Vm *vm) {
    return (int64_t)vm->scheduler.instruction_count * NANOSECONDS_PER_INSTRUCTION + vm->world.idle_time;
}

int64_t world_date(const Vm *vm) {
    return vm->world.start_date + world_uptime(vm);
}

/* The end of the input counts as input, and so does an error: either way a read will not block. */
static bool has_input(const Vm *vm, int timeout_milliseconds) {
    struct pollfd input = {.fd = vm->options.input, .events = POLLIN};
    return input.fd < 0 || poll(&input, 1, timeout_milliseconds) > 0;
}

void world_poll_input(Vm *vm) {
    if (vm->world.readers.head && has_input(vm, 0)) scheduler_wake_all(&vm->world.readers);
}

void world_poll_signal(Vm *vm) {
    if (!vm->options.signal || !*vm->options.signal || vm->world.has_seen_signal ||
        vm->phase != PHASE_PROGRAM)
        return;
    vm->world.has_seen_signal = true;
    thread_start_signal_handler(vm);
}

/* A signal cuts it short. */
static void idle_for_real(Vm *vm, int64_t nanoseconds) {
    if (!vm->world.readers.head) {
        struct timespec time = {nanoseconds / NANOSECONDS_PER_SECOND, nanoseconds % NANOSECONDS_PER_SECOND};
        if (nanosleep(&time, NULL) == 0) vm->world.idle_time += nanoseconds;
        return;
    }
    int64_t start = g_get_monotonic_time();
    has_input(vm, nanoseconds == WAIT_FOREVER
                      ? -1
                      : (int)MIN(nanoseconds / NANOSECONDS_PER_MILLISECOND + 1, INT_MAX));
    vm->world.idle_time += (g_get_monotonic_time() - start) * 1000;
}

void world_idle(Vm *vm, int64_t nanoseconds) {
    if (vm->options.sleeps_for_real) {
        idle_for_real(vm, nanoseconds);
    } else if (nanoseconds != WAIT_FOREVER) {
        vm->world.idle_time += nanoseconds;
    } else {
        tracer_await_input(vm, true);
        while (!has_input(vm, POLL_MILLISECONDS) && tracer_poll_viewer(vm)) {
        }
        tracer_await_input(vm, false);
    }
    world_poll_input(vm);
}

ssize_t world_read_input(Thread *thread, uint8_t *buffer, size_t size) {
    Vm *vm = thread->vm;
    while (!has_input(vm, 0))
        scheduler_wait(thread, (Awaited){.kind = AWAITS_INPUT}, &vm->world.readers, WAIT_FOREVER);
    ssize_t count = vm->options.input < 0 ? 0 : read(vm->options.input, buffer, size);
    if (count > 0) trace_output(vm, STREAM_IN, (Bytes){buffer, (size_t)count});
    return count;
}

bool world_write_console(Vm *vm, Stream stream, Bytes bytes) {
    trace_output(vm, stream, bytes);
    return !vm->options.prints_output ||
           write_fully(stream == STREAM_OUT ? STDOUT_FILENO : STDERR_FILENO, bytes);
}

bool world_write_output(Vm *vm, Stream stream, Bytes bytes) {
    /* What the JDK says before the program starts is the reason why it will not. */
    if (stream == STREAM_ERR && vm->phase < PHASE_PROGRAM) {
        g_string_append_len(vm->failure, (const char *)bytes.data, (gssize)bytes.size);
        return true;
    }
    return world_write_console(vm, stream, bytes);
}

void world_before_change(Thread *thread) {
    if (!tracer_await_viewer(thread->vm)) vm_halt(thread, END_EXITED, 0);
}
