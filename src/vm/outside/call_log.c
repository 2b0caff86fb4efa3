#include "vm/outside/call_log.h"

#include "base/descriptors.h"
#include "vm/outside/undo.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define NO_BRANCH UINT64_MAX

/* Its answer follows it. What is written is not kept, since a run that repeats brings it along. */
typedef struct {
    uint32_t checksum; /* of the call */
    int32_t error;
    int64_t result;
    uint64_t undo_size; /* of the notes, before this call's */
} Entry;

void call_log_init(CallLog *log) {
    g_mutex_init(&log->lock);
    tape_init(&log->entries);
    tape_init(&log->undo_notes);
    descriptors_init(&log->descriptors);
    log->branch_step = NO_BRANCH;
}

void call_log_clear(CallLog *log) {
    descriptors_clear(&log->descriptors);
    tape_clear(&log->undo_notes);
    tape_clear(&log->entries);
    g_mutex_clear(&log->lock);
}

void call_log_branch(CallLog *log, uint64_t step) {
    if (step < log->branch_step) log->branch_step = step;
}

static uLong add_text(uLong checksum, const char *text) {
    return text ? crc32_z(checksum, (const Bytef *)text, strlen(text) + 1) : checksum;
}

static uint32_t checksum_of(const SystemCall *call) {
    int64_t numbers[] = {call->kind,   call->file,   call->flags,        call->mode,
                         call->offset, call->length, (int64_t)call->room};
    uLong checksum =
        add_text(add_text(crc32_z(0, (const Bytef *)numbers, sizeof numbers), call->path), call->target);
    bool has_data = call->data.size > 0 && call->kind != CALL_FACT;
    return (uint32_t)(has_data ? crc32_z(checksum, call->data.data, call->data.size) : checksum);
}

static size_t answer_size(const SystemCall *call, const Entry *entry) {
    return call->answer ? (size_t)MAX(entry->result, 0) : 0;
}

static AttemptOutcome finish(Attempt *attempt, const Entry *entry) {
    *attempt->cursor += sizeof *entry + answer_size(attempt->call, entry);
    attempt->result = entry->result;
    attempt->error = entry->error;
    return ATTEMPT_DONE;
}

/* Opening a named pipe waits for its other end, and the VM could not be stopped meanwhile. So a reader gets
 * it at once and waits when it reads, and a writer fails with ENXIO. */
static int64_t open_without_waiting(SystemCall call, Descriptors *descriptors) {
    int flags = call.flags;
    call.flags |= O_NONBLOCK;
    int64_t file = system_call_make(&call, descriptors);
    if (file >= 0) fcntl(descriptors_get(descriptors, (int)file), F_SETFL, flags);
    return file;
}

static bool is_named_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

static AttemptOutcome make_for_real(CallLog *log, Attempt *attempt, uint32_t checksum) {
    const SystemCall *call = attempt->call;
    if (log->entries.is_full || log->undo_notes.is_full) return ATTEMPT_HAS_NO_ROOM;
    if (system_call_changes(call) && !attempt->may_change) return ATTEMPT_WOULD_CHANGE;
    if (call->kind == CALL_READ && !can_read(descriptors_get(&log->descriptors, call->file), 0))
        return ATTEMPT_WOULD_WAIT;

    descriptors_set(&log->descriptors, STDIN_FILENO, attempt->input);
    Entry entry = {checksum, .undo_size = tape_size(&log->undo_notes)};
    undo_prepare(&log->undo_notes, call, &log->descriptors);
    entry.result = call->kind == CALL_OPEN ? open_without_waiting(*call, &log->descriptors)
                                           : system_call_make(call, &log->descriptors);
    if (entry.result < 0) {
        entry.error = errno;
        tape_cut(&log->undo_notes, entry.undo_size);
        if (call->kind == CALL_OPEN && entry.error == ENXIO && is_named_pipe(call->path))
            return ATTEMPT_WOULD_WAIT;
    }
    tape_add(&log->entries, &entry, sizeof entry);
    tape_add(&log->entries, call->answer, answer_size(call, &entry));
    return finish(attempt, &entry);
}

static AttemptOutcome try_locked(CallLog *log, Attempt *attempt, uint32_t checksum) {
    uint64_t cursor = *attempt->cursor;
    if (cursor == tape_size(&log->entries)) return make_for_real(log, attempt, checksum);
    if (cursor > tape_size(&log->entries)) return ATTEMPT_STRAYS;

    Entry entry;
    tape_read(&log->entries, cursor, &entry, sizeof entry);
    size_t size = answer_size(attempt->call, &entry);
    if (entry.checksum == checksum && size <= attempt->call->room) {
        tape_read(&log->entries, cursor + sizeof entry, attempt->call->answer, size);
        return finish(attempt, &entry);
    }

    if (attempt->step < log->branch_step) return ATTEMPT_STRAYS;
    if (!attempt->may_change) return ATTEMPT_WOULD_CHANGE;
    undo_back_to(&log->undo_notes, entry.undo_size, &log->descriptors);
    tape_cut(&log->entries, cursor);
    log->branch_step = NO_BRANCH;
    return make_for_real(log, attempt, checksum);
}

AttemptOutcome call_log_try(CallLog *log, Attempt *attempt) {
    uint32_t checksum = checksum_of(attempt->call);
    g_mutex_lock(&log->lock);
    AttemptOutcome outcome = try_locked(log, attempt, checksum);
    g_mutex_unlock(&log->lock);
    return outcome;
}
