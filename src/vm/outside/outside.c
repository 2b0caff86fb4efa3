#include "vm/outside/outside.h"

#include "vm/machine.h"
#include "vm/outside/journal_parts.h"
#include "vm/outside/mappings.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define FIRST_ROOM (4 * KB)
enum { WAIT_MICROSECONDS = 4000 };

void outside_init(Outside *outside, int input) {
    *outside = (Outside){.mappings = g_ptr_array_new_with_free_func(g_free)};
    descriptors_init(&outside->descriptors);
    descriptors_set(&outside->descriptors, STDIN_FILENO, input);
}

void outside_clear(Outside *outside) {
    g_ptr_array_unref(outside->mappings);
    descriptors_clear(&outside->descriptors);
}

static int64_t fail(int error) {
    errno = error;
    return -1;
}

/* A VM that has lost its viewer ends in its own way, which is not for the journal to hear of. */
static int64_t call_through_journal(Vm *vm, const SystemCall *call) {
    Outside *outside = &vm->outside;
    if (call->kind == CALL_SEEK && call->file == STDIN_FILENO)
        return fail(ESPIPE); /* it has been read ahead */
    Attempt attempt = {call, &outside->cursor, vm->tracer.step_count, .input = vm->options.input};
    while (!outside->trouble && !tracer_has_lost_viewer(&vm->tracer)) {
        switch (call_log_try(&vm->options.journal->calls, &attempt)) {
        case ATTEMPT_DONE: return attempt.result < 0 ? fail(attempt.error) : attempt.result;
        case ATTEMPT_WOULD_CHANGE: attempt.may_change = tracer_await_viewer(vm); break;
        case ATTEMPT_WOULD_WAIT:
            if (vm->tracer.channel) channel_flush(vm->tracer.channel);
            g_usleep(WAIT_MICROSECONDS);
            break;
        case ATTEMPT_HAS_NO_ROOM:
            outside->trouble =
                _("There is no more room for noting what the program reads and writes, which going back in "
                  "time needs. Set TMPDIR to a folder with more room, or use 'jvmscope run'.");
            break;
        case ATTEMPT_STRAYS:
            outside->trouble = _("The program does not do the same when it is run again, so this step cannot "
                                 "be reached. Restart it.");
            break;
        }
    }
    return fail(EIO);
}

int64_t outside_call(Vm *vm, SystemCall call) {
    if (vm->outside.is_shut) return fail(EIO);
    if (vm->options.journal) return call_through_journal(vm, &call);
    if (system_call_changes(&call) && !tracer_await_viewer(vm)) return fail(EIO);
    return system_call_make(&call, &vm->outside.descriptors);
}

char *outside_ask(Vm *vm, SystemCall call, size_t *size) {
    for (call.room = FIRST_ROOM;; call.room *= 8) {
        g_autofree char *answer = call.answer = g_malloc(call.room + 1);
        int64_t result = outside_call(vm, call);
        if (result < 0 && errno == ERANGE) continue;
        if (result < 0) return NULL;
        answer[result] = '\0';
        if (size) *size = (size_t)result;
        return g_steal_pointer(&answer);
    }
}

int64_t outside_figure(Vm *vm, const char *name, int64_t figure) {
    int64_t noted = figure;
    outside_call(vm, (SystemCall){CALL_FACT, .path = name, .data = {(uint8_t *)&figure, sizeof figure},
                                  .answer = &noted, .room = sizeof noted});
    return noted;
}

char *outside_text(Vm *vm, const char *name, const char *text) {
    SystemCall call = {CALL_FACT, .path = name, .data = {(const uint8_t *)text, strlen(text)}};
    char *noted = outside_ask(vm, call, NULL);
    return noted ? noted : g_strdup(text);
}

void outside_finish(Vm *vm) {
    if (vm->end.reason != END_STEP_LIMIT && vm->end.reason != END_FAILED) {
        mappings_store_all(vm);
        outside_call(vm, (SystemCall){.kind = CALL_END});
    }
    vm->outside.is_shut = true;
}
