#include "app/runner.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

/* Says it as the VM would, so that the viewer has one way of learning that a run is over. */
static void send_failure(Runner *runner) {
    const char *message = runner->error.message;
    Event event = {.type = EVENT_END,
                   .tail = {(const uint8_t *)message, strlen(message) + 1},
                   .end = {.reason = END_FAILED, .exit_status = 1}};
    channel_send(runner->channel, &event);
    channel_flush(runner->channel);
}

static Vm *new_vm(Runner *runner) {
    if (!program_prepare(runner->options, &runner->program, &runner->error)) return NULL;
    VmOptions options = program_vm_options(&runner->program, runner->options);
    if (runner->pipe[READ_END] >= 0) options.input = runner->pipe[READ_END];
    return vm_new(&options, runner->channel, &runner->error);
}

static void *run(void *context) {
    Runner *runner = context;
    Vm *vm = new_vm(runner);
    if (vm) {
        vm_run(vm, &runner->error);
        vm_free(vm);
    } else {
        send_failure(runner);
    }
    return NULL;
}

Runner *runner_start(const Options *options, size_t ring_size, bool is_interactive) {
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){
        .options = options, .channel = channel_new(ring_size), .pipe = {-1, -1}, .typed = g_string_new(NULL)};
    if (is_interactive && g_unix_open_pipe(runner->pipe, FD_CLOEXEC, NULL)) {
        g_unix_set_fd_nonblocking(runner->pipe[WRITE_END], true, NULL);
    }
    runner->thread = g_thread_new("vm", run, runner);
    return runner;
}

static void close_end(Runner *runner, int end) {
    if (runner->pipe[end] >= 0) close(runner->pipe[end]);
    runner->pipe[end] = -1;
}

void runner_feed_input(Runner *runner) {
    if (runner->pipe[WRITE_END] < 0) return;
    ssize_t count =
        runner->typed->len ? write(runner->pipe[WRITE_END], runner->typed->str, runner->typed->len) : 0;
    if (count > 0) g_string_erase(runner->typed, 0, count);
    if (runner->is_input_over && runner->typed->len == 0) close_end(runner, WRITE_END);
}

void runner_join(Runner *runner) {
    if (runner->thread) g_thread_join(g_steal_pointer(&runner->thread));
}

void runner_free(Runner *runner) {
    channel_close(runner->channel);
    close_end(runner, WRITE_END);
    runner_join(runner);
    close_end(runner, READ_END);
    channel_free(runner->channel);
    program_clear(&runner->program);
    error_clear(&runner->error);
    g_string_free(runner->typed, true);
    g_free(runner);
}
