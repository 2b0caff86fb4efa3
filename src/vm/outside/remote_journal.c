#include "vm/outside/remote_journal.h"

#include "platform/files.h"

/* ---- Plain values ---- */

static void serve_plain(const RemoteRequest *request) {
    JournalCall *call = request->arguments;
    Journal *journal = call->journal;
    switch (call->function) {
    case HAS_OVERFLOWED: call->result = journal_has_overflowed(journal); break;
    case IS_FURTHEST: call->result = journal_is_furthest(journal, call->position); break;
    case BEGIN_EARLY: call->result = journal_begin_early(journal, call->position, &call->has_branched); break;
    case END_EARLY: journal_end_early(journal); break;
    case POLL_INPUT: journal_poll_input(journal, &call->cursor, call->step, call->descriptor); break;
    case TAKE_NEXT_INPUT:
        call->result = journal_take_next_input(journal, &call->cursor, call->descriptor);
        break;
    }
}

JournalCall remote_journal_call(const RemoteJournal *proxy, JournalCall call) {
    call.journal = proxy->journal;
    REMOTE_CALL(proxy->remote, serve_plain, call);
    return call;
}

/* ---- Choices ---- */

typedef struct {
    Journal *journal;
    uint32_t index;
    uint64_t step;
    ThreadChoice choice;
} ChoiceCall;

static void serve_choice(const RemoteRequest *request) {
    ChoiceCall *call = request->arguments;
    call->choice = journal_next_choice(call->journal, &call->index, call->step);
}

ThreadChoice remote_next_choice(RemoteJournal *proxy, uint32_t *index, uint64_t step) {
    if (proxy->knows_choice && *index == proxy->choice_index && step <= proxy->choice.step)
        return proxy->choice;
    ChoiceCall call = {proxy->journal, *index, .step = step};
    REMOTE_CALL(proxy->remote, serve_choice, call);
    proxy->knows_choice = true;
    *index = proxy->choice_index = call.index;
    return proxy->choice = call.choice;
}

/* ---- System calls ---- */

typedef struct {
    Journal *journal;
    bool is_early;
    SystemCall call;
    uint64_t cursor;
    CallAttempt attempt;
    AttemptOutcome outcome;
} FileCall;

static void copy_inputs(Message *message, SystemCall *call) {
    call->path = message_copy_text(message, call->path);
    call->target = message_copy_text(message, call->target);
    message_copy_bytes(message, &call->data);
}

static void copy_answer(Message *message, const FileCall *file, void *answer) {
    if (answer && file->outcome == ATTEMPT_DONE)
        message_copy(message, answer, (size_t)MAX(file->attempt.result, 0));
}

static void serve_file(const RemoteRequest *request) {
    FileCall *file = request->arguments;
    g_autofree void *answer = file->call.answer = file->call.answer ? g_malloc(file->call.room + 1) : NULL;
    copy_inputs(request->attachment, &file->call);
    file->attempt.call = &file->call;
    file->attempt.cursor = &file->cursor;
    if (file->is_early)
        file->attempt.result = journal_make_early(file->journal, &file->call);
    else
        file->outcome = journal_try_call(file->journal, &file->attempt);
    copy_answer(request->reply, file, answer);
}

static void call_file(Remote *remote, FileCall *file) {
    void *answer = file->call.answer;
    copy_inputs(&remote->attachment, &file->call);
    REMOTE_CALL(remote, serve_file, *file);
    copy_answer(&remote->reply, file, answer);
}

AttemptOutcome remote_try_call(const RemoteJournal *proxy, CallAttempt *attempt) {
    FileCall file = {proxy->journal, .call = *attempt->call, *attempt->cursor, *attempt};
    call_file(proxy->remote, &file);
    *attempt->cursor = file.cursor;
    attempt->result = file.attempt.result;
    attempt->error = file.attempt.error;
    return file.outcome;
}

int64_t remote_make_early(const RemoteJournal *proxy, const SystemCall *call) {
    FileCall file = {proxy->journal, .is_early = true, *call, .outcome = ATTEMPT_DONE};
    call_file(proxy->remote, &file);
    return file.attempt.result;
}

/* ---- Input ---- */

typedef struct {
    Journal *journal;
    InputCursor cursor;
    size_t size;
    gssize count;
} ReadCall;

static void serve_read(const RemoteRequest *request) {
    ReadCall *call = request->arguments;
    g_autofree void *buffer = g_malloc(call->size);
    call->count = journal_read_input(call->journal, &call->cursor, buffer, call->size);
    message_copy(request->reply, buffer, (size_t)MAX(call->count, 0));
}

gssize remote_read_input(const RemoteJournal *proxy, InputCursor *cursor, void *buffer, size_t size) {
    ReadCall call = {proxy->journal, *cursor, .size = size};
    REMOTE_CALL(proxy->remote, serve_read, call);
    message_copy(&proxy->remote->reply, buffer, (size_t)MAX(call.count, 0));
    *cursor = call.cursor;
    return call.count < 0 ? (gssize)fail_with(cursor->latest.error) : call.count;
}
