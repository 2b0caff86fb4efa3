#include "app/record/saving.h"

#include "app/record/playback.h"
#include "app/record/redaction.h"
#include "events/recording/writer.h"

struct Saving {
    Session *session;
    OutputFile *file;
    Redaction *redaction;
    RecordingWriter *writer;
    GHashTable *sources; /* the set of paths that have been looked for */
    bool has_begun;
};

static void add_source(Saving *saving, ClassId id, Bytes class_file) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *class = classfile_parse(class_file, &arena, &error);
    char *path = class ? playback_source_path(class) : NULL;
    if (!path || !g_hash_table_add(saving->sources, path)) return;
    const char *const *lines = session_source(saving->session, &(ModelClass){.id = id, .file = class});
    if (lines) recording_writer_add_source(saving->writer, path, lines);
}

static void write_event(void *context, const Event *event) {
    Saving *saving = context;
    recording_writer_add(saving->writer, event);
    saving->has_begun |= event_is_step(event->type) || event->type == EVENT_END;
    if (event->type == EVENT_CLASS_FILE) add_source(saving, event->class_file.class_id, event->tail);
}

Saving *saving_new(Session *session, OutputFile *file) {
    output_file_block_signals();
    g_auto(Description) description = session_description(session);
    description_make_anonymous(&description);
    Secrets *secrets = secrets_new(session_options(session), session_program(session));
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){session,
                       file,
                       redaction_new(secrets, write_event, saving),
                       recording_writer_new(output_file_sequential(file), &description),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       false};
    return saving;
}

void saving_free(Saving *saving) {
    redaction_free(saving->redaction);
    recording_writer_free(saving->writer);
    g_hash_table_unref(saving->sources);
    g_free(saving);
}

void saving_add(Saving *saving, const Model *model, const Event *event) {
    bool is_failure = event->type == EVENT_END && event->end.reason == END_FAILED;
    if (event->type != EVENT_GATE && event->type != EVENT_INPUT && !is_failure)
        redaction_add(saving->redaction, model, event);
}

bool saving_has_stopped(const Saving *saving) {
    return recording_writer_has_stopped(saving->writer);
}

bool saving_is_full(const Saving *saving) {
    return recording_writer_is_full(saving->writer);
}

bool saving_has_begun(const Saving *saving) {
    return saving->has_begun;
}

uint64_t saving_last_step(const Saving *saving) {
    return recording_writer_last_step(saving->writer);
}

bool saving_finish(Saving *saving, Error *error) {
    int failure = recording_writer_close(saving->writer);
    return failure ? output_file_report(saving->file, failure, error)
                   : output_file_finish(saving->file, error);
}
