#include "vm/outside/call_log.h"

#include "vm/outside/undo.h"

#include <zlib.h>

#define NO_BRANCH UINT64_MAX

/* Its answer follows it. What is written is not kept, since a run that repeats brings it along. */
typedef struct {
    uint32_t checksum; /* of the call */
    int32_t error;
    int64_t result;
    uint64_t undo_size; /* of the notes, before this call's */
} Entry;

void call_log_init(CallLog *log, FileSystem *files) {
    g_mutex_init(&log->lock);
    tape_init(&log->entries);
    tape_init(&log->undo_notes);
    descriptors_init(&log->descriptors, files);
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
    log->agreed_size = 0;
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

static int64_t make_with_notes(CallLog *log, const SystemCall *call) {
    uint64_t undo_size = tape_size(&log->undo_notes);
    undo_prepare(&log->undo_notes, call, &log->descriptors);
    int64_t result = system_call_make(call, &log->descriptors);
    if (result < 0) tape_cut(&log->undo_notes, undo_size);
    return result;
}

static AttemptOutcome make_for_real(CallLog *log, Attempt *attempt, uint32_t checksum) {
    const SystemCall *call = attempt->call;
    if (log->entries.is_full || log->undo_notes.is_full) return ATTEMPT_HAS_NO_ROOM;
    if (!(system_call_changes(call) ? attempt->may_change : attempt->may_read)) return ATTEMPT_IS_AHEAD;

    Entry entry = {checksum, .result = make_with_notes(log, call), .undo_size = log->noted_undo_size};
    if (entry.result < 0) entry.error = errno;
    if (entry.error == EAGAIN && call->kind != CALL_LOCK) return ATTEMPT_WOULD_WAIT;
    log->noted_undo_size = tape_size(&log->undo_notes);
    tape_add(&log->entries, &entry, sizeof entry);
    tape_add(&log->entries, call->answer, answer_size(call, &entry));
    return finish(attempt, &entry);
}

/* Takes back the future that begins there. */
static void cut_at(CallLog *log, uint64_t cursor) {
    Entry next = {.undo_size = log->noted_undo_size};
    if (cursor < tape_size(&log->entries)) tape_read(&log->entries, cursor, &next, sizeof next);
    undo_back_to(&log->undo_notes, next.undo_size, &log->descriptors);
    tape_cut(&log->entries, cursor);
    log->noted_undo_size = next.undo_size;
    log->early_count = 0;
    log->branch_step = NO_BRANCH;
}

static AttemptOutcome branch_off(CallLog *log, Attempt *attempt, uint32_t checksum) {
    if (!attempt->may_change) return ATTEMPT_IS_AHEAD;
    cut_at(log, *attempt->cursor);
    return make_for_real(log, attempt, checksum);
}

static AttemptOutcome try_locked(CallLog *log, Attempt *attempt, uint32_t checksum) {
    uint64_t cursor = *attempt->cursor;
    bool may_branch = attempt->step >= log->branch_step;
    if (cursor == tape_size(&log->entries)) {
        bool has_early_writes = tape_size(&log->undo_notes) > log->noted_undo_size;
        return may_branch && has_early_writes ? branch_off(log, attempt, checksum)
                                              : make_for_real(log, attempt, checksum);
    }
    if (cursor > tape_size(&log->entries)) return ATTEMPT_STRAYS;

    Entry entry;
    tape_read(&log->entries, cursor, &entry, sizeof entry);
    size_t size = answer_size(attempt->call, &entry);
    if (entry.checksum == checksum && size <= attempt->call->room) {
        tape_read(&log->entries, cursor + sizeof entry, attempt->call->answer, size);
        return finish(attempt, &entry);
    }
    return may_branch ? branch_off(log, attempt, checksum) : ATTEMPT_STRAYS;
}

AttemptOutcome call_log_try(CallLog *log, Attempt *attempt) {
    uint32_t checksum = checksum_of(attempt->call);
    g_mutex_lock(&log->lock);
    AttemptOutcome outcome = try_locked(log, attempt, checksum);
    if (attempt->step >= log->branch_step) log->agreed_size = MAX(log->agreed_size, *attempt->cursor);
    g_mutex_unlock(&log->lock);
    return outcome;
}

/* ---- Early writes ---- */

static bool is_furthest(const CallLog *log, RunPosition position) {
    uint64_t end = tape_size(&log->entries);
    return position.step >= log->branch_step
               ? position.cursor >= log->agreed_size && position.cursor <= end
               : position.cursor == end && position.write_count > log->early_count;
}

bool call_log_is_furthest(CallLog *log, RunPosition position) {
    g_mutex_lock(&log->lock);
    bool is_so = is_furthest(log, position);
    g_mutex_unlock(&log->lock);
    return is_so;
}

bool call_log_begin_early(CallLog *log, RunPosition position, bool *has_branched) {
    g_mutex_lock(&log->lock);
    if (!is_furthest(log, position)) {
        g_mutex_unlock(&log->lock);
        return false;
    }
    *has_branched = position.step >= log->branch_step;
    if (*has_branched) cut_at(log, position.cursor);
    log->early_count = position.write_count;
    return true;
}

int64_t call_log_make_early(CallLog *log, const SystemCall *call) {
    return make_with_notes(log, call);
}

void call_log_end_early(CallLog *log) {
    g_mutex_unlock(&log->lock);
}
