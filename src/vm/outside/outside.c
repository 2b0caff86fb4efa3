#include "vm/outside/outside.h"

#include "platform/process.h"
#include "platform/task.h"
#include "vm/interpreter/frame.h"

enum { WAIT_MICROSECONDS = 4000 };

void outside_init(Outside *outside, int input) {
    signals_block_for_writes();
    process_raise_file_limit();
    *outside = (Outside){.shown_step = UINT64_MAX};
    mappings_init(&outside->mappings);
    descriptors_init(&outside->descriptors, host_files());
    descriptors_set(&outside->descriptors, STDIN_FILENO, input);
    descriptors_set(&outside->descriptors, STDOUT_FILENO, STDOUT_FILENO);
    descriptors_set(&outside->descriptors, STDERR_FILENO, STDERR_FILENO);
}

void outside_clear(Outside *outside) {
    mappings_clear(&outside->mappings);
    descriptors_clear(&outside->descriptors);
}

/* ---- The viewer ---- */

bool outside_is_ahead(const Vm *vm) {
    return vm->tracer.is_on && vm->outside.shown_step != vm->tracer.step_count;
}

/* Whoever rests before this step should find in the files what has been written before it. */
bool outside_await_viewer(Vm *vm) {
    if (vm->tracer.is_on && !vm->options.file_access.reads_ahead) mappings_store_early(vm);
    if (!tracer_await_viewer(vm)) return false;
    vm->outside.shown_step = vm->tracer.step_count;
    return true;
}

/* ---- Calls ---- */

/* With a journal the console is the viewer's, and its input is read ahead. So it passes for three pipes. */
static int64_t call_on_console(const SystemCall *call) {
    switch (call->kind) {
    case CALL_CLOSE: return 0;
    case CALL_OPEN_FLAGS: return call->file == STDIN_FILENO ? O_RDONLY : O_WRONLY;
    case CALL_STATUS:
        return system_call_answer_status(
            call, &(FileStatus){.stat = {.st_mode = S_IFIFO | S_IRUSR | S_IWUSR, .st_nlink = 1}});
    case CALL_SYNC:
    case CALL_TRUNCATE: return fail_with(EINVAL);
    default: return fail_with(ESPIPE);
    }
}

static const char *overflow_message(const FileAccess *access) {
    if (access->folder)
        return _("The program writes more to files than the 256 MB that a lesson's run may keep in memory.");
    if (!access->twins) return _("The program writes more to files than this run can keep in memory.");
    return _("The program changes more of its files than the 2 GB that a second run can keep in memory. "
             "Run it by itself.");
}

static int64_t result_of(Vm *vm, const CallAttempt *attempt) {
    if (attempt->result >= 0) return attempt->result;
    if (attempt->error == ENOSPC && journal_has_overflowed(vm->options.journal))
        vm->outside.failure = overflow_message(&vm->options.file_access);
    return fail_with(attempt->error);
}

/* A VM that has lost its viewer ends in its own way, which is not for the journal to hear of. */
static int64_t call_through_journal(Vm *vm, const SystemCall *call, bool may_read) {
    Outside *outside = &vm->outside;
    if (!call->path && call->kind != CALL_END && (unsigned)call->file <= STDERR_FILENO)
        return call_on_console(call);
    CallAttempt attempt = {call, &outside->cursor, vm->tracer.step_count, .may_read = may_read};
    while (!outside->failure && !tracer_has_lost_viewer(&vm->tracer)) {
        switch (journal_try_call(vm->options.journal, &attempt)) {
        case ATTEMPT_DONE: return result_of(vm, &attempt);
        case ATTEMPT_IS_AHEAD: attempt.may_read = attempt.may_change = outside_await_viewer(vm); break;
        case ATTEMPT_WOULD_WAIT:
            if (vm->tracer.channel) channel_flush(vm->tracer.channel);
            task_sleep(WAIT_MICROSECONDS);
            break;
        case ATTEMPT_HAS_NO_ROOM:
            outside->failure =
                _("There is no more room for noting what the program reads and writes, which going back in "
                  "time needs. Set TMPDIR to a folder with more room, or use 'jvmscope run'.");
            break;
        case ATTEMPT_STRAYS:
            outside->failure = _("The program does not do the same when it is run again, so this step cannot "
                                 "be reached. Restart it.");
            break;
        }
    }
    return fail_with(EIO);
}

static int64_t call_once(Vm *vm, const SystemCall *call, bool may_read) {
    if (vm->outside.is_shut) return fail_with(EIO);
    if (vm->options.journal) return call_through_journal(vm, call, may_read);
    if ((!may_read || system_call_changes(call)) && !outside_await_viewer(vm)) return fail_with(EIO);
    return system_call_make(call, &vm->outside.descriptors);
}

static int64_t call_whole(Vm *vm, SystemCall call, bool may_read) {
    if (call.kind != CALL_WRITE) return call_once(vm, &call, may_read);
    int64_t size = (int64_t)call.data.size;
    do {
        int64_t count = call_once(vm, &call, may_read);
        if (count < 0) return -1;
        call.data = (Bytes){call.data.data + count, call.data.size - (size_t)count};
    } while (call.data.size > 0);
    return size;
}

int64_t outside_call(Vm *vm, SystemCall call) {
    return call_whole(vm, call, true);
}

/* What the JDK reads for itself, as classes or time zones, is no act of the program's. */
int64_t outside_call_for(Thread *thread, SystemCall call) {
    Vm *vm = thread->vm;
    if (call.kind == CALL_FACT) return outside_call(vm, call);
    mappings_store(vm);
    bool may_read = vm->options.file_access.reads_ahead || thread->frame->mode == MODE_HOUSEKEEPING ||
                    !outside_is_ahead(vm);
    int64_t result = call_whole(vm, call, may_read);
    if (result >= 0) mappings_follow_call(vm, &call, result);
    return result;
}

/* ---- As a file system ---- */

static int64_t call_as(FileSystem *system, const SystemCall *call) {
    const OutsideFiles *caller = (const OutsideFiles *)system;
    return caller->thread ? outside_call_for(caller->thread, *call) : outside_call(caller->vm, *call);
}

FileSystem *outside_files(OutsideFiles *files) {
    files->system.make = call_as;
    return &files->system;
}

int64_t outside_figure(Vm *vm, const char *name, int64_t figure) {
    int64_t noted = figure;
    outside_call(vm, (SystemCall){CALL_FACT, .path = name, .data = {(uint8_t *)&figure, sizeof figure},
                                  .answer = &noted, .room = sizeof noted});
    return noted;
}

char *outside_text(Vm *vm, const char *name, const char *text) {
    SystemCall call = {CALL_FACT, .path = name, .data = {(const uint8_t *)text, strlen(text)}};
    char *noted = file_system_ask(outside_files(&(OutsideFiles){.vm = vm}), call, NULL);
    return noted ? noted : g_strdup(text);
}

void outside_finish(Vm *vm) {
    if (vm->end.reason != END_STEP_LIMIT && vm->end.reason != END_FAILED) {
        mappings_store(vm);
        outside_call(vm, (SystemCall){.kind = CALL_END});
    }
    mappings_store_early(vm);
    vm->outside.is_shut = true;
}
