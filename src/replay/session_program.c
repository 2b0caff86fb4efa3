/* What a session tells of its program and its sources, and the program's input. */
#include "replay/program/java_command.h"
#include "replay/program/source_search.h"
#include "replay/session_state.h"
#include "replay/source/playback.h"

static bool has_started(const Session *session) {
    return session_model(session)->phase != MODEL_STARTING;
}

bool session_is_recording(const Session *session) {
    return session->options->program_kind == PROGRAM_RECORDING;
}

const Program *session_program(const Session *session) {
    bool runs = has_started(session) && !session_error(session) && !session_is_recording(session);
    return runs ? &session->debuggee->program : NULL;
}

Description session_description(const Session *session) {
    const RunOptions *options = session->options;
    if (session->debuggee->recording)
        return description_copy(recording_file_description(session->debuggee->recording));
    g_autofree char *command = java_command_line(options, session_program(session));
    return (Description){run_options_title(options), g_utf8_make_valid(options->vm_flags->str, -1),
                         g_utf8_make_valid(command, -1), java_command_lacks_heap(options),
                         options->vm.into_library};
}

const Error *session_error(const Session *session) {
    return session_model(session)->failure ? &session->debuggee->error : NULL;
}

char *session_warning(const Session *session) {
    return session->debuggee->recording ? recording_file_warning(session->debuggee->recording) : NULL;
}

uint64_t session_file_change(const Session *session) {
    const GPtrArray *stamps = has_started(session) ? session->debuggee->program.stamps : NULL;
    return stamps ? stamps_change(stamps) : 0;
}

static const char *const *find_source(Session *session, const char *path, bool may_be_jdks) {
    if (session->debuggee->recording) return recording_file_source(session->debuggee->recording, path);
    if (!g_hash_table_contains(session->sources, path)) {
        g_hash_table_insert(
            session->sources, g_strdup(path),
            source_search(&session->debuggee->program, session->options->encoding, path, may_be_jdks));
    }
    return g_hash_table_lookup(session->sources, path);
}

const char *const *session_source(Session *session, const ModelClass *class) {
    const char *name = class->file ? class->file->source_file : NULL;
    g_autofree char *path = name && !strchr(name, '/') ? playback_source_path(class->file) : NULL;
    return path ? find_source(session, path, !class->is_user) : NULL;
}

const char *const *session_source_at(Session *session, const char *path) {
    return has_started(session) && !session_model(session)->failure ? find_source(session, path, true) : NULL;
}

const GPtrArray *session_entries(const Session *session) {
    return has_started(session) ? session->debuggee->program.entries : NULL;
}

/* ---- Input ---- */

void session_type(Session *session, const char *text) {
    if (!session->debuggee->is_input_over) {
        g_string_append(session->debuggee->typed, text);
        g_string_append(session->transcript, text);
    }
    session->has_answered = true;
    debuggee_feed_input(session->debuggee);
}

void session_end_input(Session *session) {
    session->debuggee->is_input_over = session->has_answered = true;
    debuggee_feed_input(session->debuggee);
}

bool session_is_input_over(const Session *session) {
    return session->debuggee->is_input_over;
}

/* Each line that is typed takes the place of one. */
const char *session_earlier_input(const Session *session) {
    const char *rest = session->earlier_input ? session->earlier_input : "";
    for (const char *end = session->transcript->str; *rest && (end = strchr(end, '\n')); end++)
        rest += strcspn(rest, "\n") + (strchr(rest, '\n') != NULL);
    return rest;
}

char *session_all_input(const Session *session) {
    return g_strconcat(session->transcript->str, session_earlier_input(session), NULL);
}

void session_set_earlier_input(Session *session, const char *text) {
    g_free(session->earlier_input);
    session->earlier_input = g_strdup(text);
}

bool session_awaits_typing(const Session *session) {
    return session->setup.is_interactive && session->state == VIEWER_RUNS && !session->has_answered &&
           session_model(session)->phase == MODEL_AWAITING_INPUT && playhead_source(&session->viewer);
}
