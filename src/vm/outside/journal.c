#include "vm/outside/journal.h"

#include "platform/task.h"
#include "vm/outside/overlay.h"
#include "vm/outside/remote_journal.h"
#include "vm/outside/undo.h"

#include <zlib.h>

#define NO_BRANCH UINT64_MAX

typedef struct {
    GMutex lock;
    SpillBuffer entries;
    SpillBuffer undo_notes;
    uint64_t noted_undo_size;     /* the notes beyond this are of early writes */
    uint64_t early_count;         /* of the mapped writes that those have stored */
    _Atomic uint64_t agreed_size; /* of the entries that a future has repeated since it branched off */
    Descriptors descriptors;
    _Atomic uint64_t branch_step; /* from this step on, the entries may be those of another future */
} CallLog;

typedef struct {
    GMutex lock;
    SpillBuffer bytes;
    SpillBuffer arrivals;
    PollTime settled; /* some VM has taken each poll up to this one */
} InputLog;

/* Each part has a lock of its own. */
struct Journal {
    CallLog calls;
    Overlay *overlay; /* what serves the calls, if the run writes to memory */
    InputLog input;
    GMutex choices_lock;
    GArray *choices; /* of ThreadChoice, in the order of their steps */
    atomic_bool has_choices;
    RemoteJournal proxy; /* in a copy of the process, this stands in for all the rest */
};

#define IN_ORIGINAL(journal, ...) \
    remote_journal_call(&(journal)->proxy, (JournalCall){.function = __VA_ARGS__})

Journal *journal_new(void) {
    return journal_new_with(&(FileAccess){0});
}

Journal *journal_new_with(const FileAccess *access) {
    Journal *journal = g_new0(Journal, 1);
    FileSystem *files = host_files_without_waiting();
    if (access->writes_to_memory || access->folder) {
        journal->overlay = overlay_new(files, access);
        files = overlay_files(journal->overlay);
    } else if (access->twins) {
        files = twin_runs_real_files(access->twins, files);
    }
    descriptors_init(&journal->calls.descriptors, files);
    journal->calls.branch_step = NO_BRANCH;
    journal->choices = g_array_new(false, false, sizeof(ThreadChoice));
    spill_init(&journal->calls.entries);
    spill_init(&journal->calls.undo_notes);
    spill_init(&journal->input.bytes);
    spill_init(&journal->input.arrivals);
    g_mutex_init(&journal->calls.lock);
    g_mutex_init(&journal->input.lock);
    g_mutex_init(&journal->choices_lock);
    return journal;
}

void journal_free(Journal *journal) {
    FileSystem *files = journal->calls.descriptors.system;
    descriptors_clear(&journal->calls.descriptors);
    files->free(files);
    g_array_unref(journal->choices);
    spill_clear(&journal->calls.entries);
    spill_clear(&journal->calls.undo_notes);
    spill_clear(&journal->input.bytes);
    spill_clear(&journal->input.arrivals);
    g_mutex_clear(&journal->calls.lock);
    g_mutex_clear(&journal->input.lock);
    g_mutex_clear(&journal->choices_lock);
    g_free(journal);
}

void journal_expose(Journal *journal, const char *path, bool is_trusted) {
    overlay_expose(journal->overlay, path, is_trusted);
}

void journal_make_remote(Journal *journal, Remote *remote) {
    journal->proxy = (RemoteJournal){remote, .journal = journal};
}

size_t journal_size(Journal *journal) {
    return sizeof *journal + journal->calls.entries.memory + journal->calls.undo_notes.memory +
           journal->input.bytes.memory + journal->input.arrivals.memory;
}

bool journal_has_overflowed(Journal *journal) {
    if (journal->proxy.remote) return IN_ORIGINAL(journal, HAS_OVERFLOWED).result;
    return journal->overlay && overlay_has_overflowed(journal->overlay);
}

/* ---- Choices ---- */

static ThreadChoice choice_at(const Journal *journal, uint32_t index) {
    return g_array_index(journal->choices, ThreadChoice, index);
}

void journal_choose(Journal *journal, uint64_t step, ThreadId thread) {
    if (step < journal->calls.branch_step) journal->calls.branch_step = step;
    journal->calls.agreed_size = 0;

    g_mutex_lock(&journal->input.lock);
    if (journal->input.settled.step > step) journal->input.settled = (PollTime){step, UINT64_MAX};
    g_mutex_unlock(&journal->input.lock);

    g_mutex_lock(&journal->choices_lock);
    guint kept = journal->choices->len;
    while (kept > 0 && choice_at(journal, kept - 1).step > step) kept--;
    g_array_append_vals(g_array_set_size(journal->choices, kept), &(ThreadChoice){step, thread}, 1);
    journal->has_choices = true;
    g_mutex_unlock(&journal->choices_lock);
}

ThreadChoice journal_next_choice(Journal *journal, uint32_t *index, uint64_t step) {
    if (journal->proxy.remote) return remote_next_choice(&journal->proxy, index, step);
    ThreadChoice next = {.step = UINT64_MAX};
    if (!journal->has_choices) return next;
    g_mutex_lock(&journal->choices_lock);
    while (*index < journal->choices->len && choice_at(journal, *index).step < step) ++*index;
    if (*index < journal->choices->len) next = choice_at(journal, *index);
    g_mutex_unlock(&journal->choices_lock);
    return next;
}

/* ---- System calls ---- */

/* Its answer follows it. What is written is not kept, since a run that repeats brings it along. */
typedef struct {
    uint32_t checksum; /* of the call */
    int32_t error;
    int64_t result;
    uint64_t undo_size; /* of the notes, before this call's */
} Entry;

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

static AttemptOutcome finish(CallAttempt *attempt, const Entry *entry) {
    *attempt->cursor += sizeof *entry + answer_size(attempt->call, entry);
    attempt->result = entry->result;
    attempt->error = entry->error;
    return ATTEMPT_DONE;
}

static int64_t make_with_notes(CallLog *log, const SystemCall *call) {
    uint64_t undo_size = spill_size(&log->undo_notes);
    undo_prepare(&log->undo_notes, call, &log->descriptors);
    int64_t result = system_call_make(call, &log->descriptors);
    if (result < 0) spill_cut(&log->undo_notes, undo_size);
    return result;
}

static AttemptOutcome make_for_real(CallLog *log, CallAttempt *attempt, uint32_t checksum) {
    const SystemCall *call = attempt->call;
    if (log->entries.is_full || log->undo_notes.is_full) return ATTEMPT_HAS_NO_ROOM;
    if (!(system_call_changes(call) ? attempt->may_change : attempt->may_read)) return ATTEMPT_IS_AHEAD;

    Entry entry = {checksum, .result = make_with_notes(log, call), .undo_size = log->noted_undo_size};
    if (entry.result < 0) entry.error = errno;
    if (entry.error == EAGAIN && call->kind != CALL_LOCK) return ATTEMPT_WOULD_WAIT;
    log->noted_undo_size = spill_size(&log->undo_notes);
    spill_add(&log->entries, &entry, sizeof entry);
    spill_add(&log->entries, call->answer, answer_size(call, &entry));
    return finish(attempt, &entry);
}

/* Takes back the future that begins there. */
static void cut_at(CallLog *log, uint64_t cursor) {
    Entry next = {.undo_size = log->noted_undo_size};
    if (cursor < spill_size(&log->entries)) spill_read(&log->entries, cursor, &next, sizeof next);
    undo_back_to(&log->undo_notes, next.undo_size, &log->descriptors);
    spill_cut(&log->entries, cursor);
    log->noted_undo_size = next.undo_size;
    log->early_count = 0;
    log->branch_step = NO_BRANCH;
}

static AttemptOutcome branch_off(CallLog *log, CallAttempt *attempt, uint32_t checksum) {
    if (!attempt->may_change) return ATTEMPT_IS_AHEAD;
    cut_at(log, *attempt->cursor);
    return make_for_real(log, attempt, checksum);
}

static AttemptOutcome try_locked(CallLog *log, CallAttempt *attempt, uint32_t checksum) {
    uint64_t cursor = *attempt->cursor;
    bool may_branch = attempt->step >= log->branch_step;
    if (cursor == spill_size(&log->entries)) {
        bool has_early_writes = spill_size(&log->undo_notes) > log->noted_undo_size;
        return may_branch && has_early_writes ? branch_off(log, attempt, checksum)
                                              : make_for_real(log, attempt, checksum);
    }
    if (cursor > spill_size(&log->entries)) return ATTEMPT_STRAYS;

    Entry entry;
    spill_read(&log->entries, cursor, &entry, sizeof entry);
    size_t size = answer_size(attempt->call, &entry);
    if (entry.checksum == checksum && size <= attempt->call->room) {
        spill_read(&log->entries, cursor + sizeof entry, attempt->call->answer, size);
        return finish(attempt, &entry);
    }
    return may_branch ? branch_off(log, attempt, checksum) : ATTEMPT_STRAYS;
}

AttemptOutcome journal_try_call(Journal *journal, CallAttempt *attempt) {
    if (journal->proxy.remote) return remote_try_call(&journal->proxy, attempt);
    CallLog *log = &journal->calls;
    uint32_t checksum = checksum_of(attempt->call);
    g_mutex_lock(&log->lock);
    AttemptOutcome outcome = try_locked(log, attempt, checksum);
    if (attempt->step >= log->branch_step) log->agreed_size = MAX(log->agreed_size, *attempt->cursor);
    g_mutex_unlock(&log->lock);
    return outcome;
}

/* ---- Early writes ---- */

static bool is_furthest(const CallLog *log, RunPosition position) {
    uint64_t end = spill_size(&log->entries);
    return position.step >= log->branch_step
               ? position.cursor >= log->agreed_size && position.cursor <= end
               : position.cursor == end && position.write_count > log->early_count;
}

bool journal_is_furthest(Journal *journal, RunPosition position) {
    if (journal->proxy.remote) return IN_ORIGINAL(journal, IS_FURTHEST, .position = position).result;
    CallLog *log = &journal->calls;
    g_mutex_lock(&log->lock);
    bool is_so = is_furthest(log, position);
    g_mutex_unlock(&log->lock);
    return is_so;
}

bool journal_begin_early(Journal *journal, RunPosition position, bool *has_branched) {
    if (journal->proxy.remote) {
        JournalCall call = IN_ORIGINAL(journal, BEGIN_EARLY, .position = position);
        *has_branched = call.has_branched;
        return call.result;
    }
    CallLog *log = &journal->calls;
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

int64_t journal_make_early(Journal *journal, const SystemCall *call) {
    if (journal->proxy.remote) return remote_make_early(&journal->proxy, call);
    return make_with_notes(&journal->calls, call);
}

void journal_end_early(Journal *journal) {
    if (journal->proxy.remote)
        IN_ORIGINAL(journal, END_EARLY);
    else
        g_mutex_unlock(&journal->calls.lock);
}

/* ---- Input ---- */

/* So much is read at a time, and no more once so much is waiting. */
#define CHUNK_SIZE (1 * MB)

static bool is_before(PollTime a, PollTime b) {
    return a.step != b.step ? a.step < b.step : a.poll < b.poll;
}

static bool has_next(const InputLog *log, const InputCursor *cursor) {
    return cursor->arrival_count * sizeof(InputArrival) < spill_size(&log->arrivals);
}

static bool take_next_by(const InputLog *log, InputCursor *cursor, PollTime latest) {
    if (!has_next(log, cursor)) return false;
    InputArrival next;
    spill_read(&log->arrivals, cursor->arrival_count * sizeof next, &next, sizeof next);
    if (is_before(latest, next.time)) return false;
    cursor->latest = next;
    cursor->arrival_count++;
    return true;
}

/* Notes an arrival, if the VM knows all those so far and the descriptor has something to say. */
static void fetch(InputLog *log, const InputCursor *cursor, int descriptor) {
    if (has_next(log, cursor) || cursor->latest.is_last || !can_read(descriptor, 0)) return;
    g_autofree uint8_t *chunk = g_malloc(CHUNK_SIZE);
    errno = ENOSPC;
    int64_t count = log->bytes.is_full || log->arrivals.is_full ? -1
                    : descriptor < 0                            ? 0
                                     : HOST_CALL(CALL_READ, descriptor, .answer = chunk, .room = CHUNK_SIZE);
    InputArrival arrival = {cursor->now, cursor->latest.total + (size_t)MAX(count, 0), count <= 0,
                            count < 0 ? errno : 0};
    if (count > 0) spill_add(&log->bytes, chunk, (size_t)count);
    spill_add(&log->arrivals, &arrival, sizeof arrival);
}

void journal_poll_input(Journal *journal, InputCursor *cursor, uint64_t step, int descriptor) {
    if (journal->proxy.remote) {
        *cursor = IN_ORIGINAL(journal, POLL_INPUT, .cursor = *cursor, step, descriptor).cursor;
        return;
    }
    InputLog *log = &journal->input;
    cursor->now = (PollTime){step, cursor->now.poll + 1};
    g_mutex_lock(&log->lock);
    if (is_before(log->settled, cursor->now)) {
        log->settled = cursor->now;
        if (input_cursor_unread(cursor) < CHUNK_SIZE) fetch(log, cursor, descriptor);
    }
    take_next_by(log, cursor, cursor->now);
    g_mutex_unlock(&log->lock);
}

bool journal_take_next_input(Journal *journal, InputCursor *cursor, int descriptor) {
    if (journal->proxy.remote) {
        JournalCall call = IN_ORIGINAL(journal, TAKE_NEXT_INPUT, .cursor = *cursor, .descriptor = descriptor);
        *cursor = call.cursor;
        return call.result;
    }
    InputLog *log = &journal->input;
    /* Its own time, or a later VM would find it at the poll that found nothing. */
    InputCursor waiting = *cursor;
    waiting.now.poll++;
    g_mutex_lock(&log->lock);
    fetch(log, &waiting, descriptor);
    bool has_taken = take_next_by(log, &waiting, (PollTime){UINT64_MAX, UINT64_MAX});
    g_mutex_unlock(&log->lock);
    if (has_taken) *cursor = waiting;
    return has_taken;
}

void journal_await_input(Journal *journal, int descriptor, int milliseconds) {
    if (journal && journal->proxy.remote)
        task_sleep(milliseconds * G_TIME_SPAN_MILLISECOND);
    else
        can_read(descriptor, milliseconds);
}

gssize journal_read_input(Journal *journal, InputCursor *cursor, void *buffer, size_t size) {
    if (journal->proxy.remote) return remote_read_input(&journal->proxy, cursor, buffer, size);
    InputLog *log = &journal->input;
    size_t count = MIN(size, input_cursor_unread(cursor));
    if (count == 0 && cursor->latest.error) {
        errno = cursor->latest.error;
        return -1;
    }
    g_mutex_lock(&log->lock);
    spill_read(&log->bytes, cursor->read_count, buffer, count);
    g_mutex_unlock(&log->lock);
    cursor->read_count += count;
    return (ssize_t)count;
}
