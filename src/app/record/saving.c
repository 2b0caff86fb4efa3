#include "app/record/saving.h"

#include "app/java_command.h"
#include "app/record/playback.h"
#include "events/recording/writer.h"

struct Saving {
    Session *session;
    const Options *options;
    OutputFile *file;
    RecordingWriter *writer;
    GHashTable *sources; /* the set of paths that have been looked for */
};

Saving *saving_new(Session *session, const Options *options, OutputFile *file) {
    output_file_block_signals();
    g_auto(Description) description = {g_filename_display_basename(options->program),
                                       g_strdup(options->vm_flags->str),
                                       java_command_line(options, session_program(session)),
                                       java_command_lacks_heap(options), options->vm.into_library};
    Saving saving = {session, options, file, recording_writer_new(file->descriptor, &description),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&saving, sizeof saving);
}

void saving_free(Saving *saving) {
    recording_writer_free(saving->writer);
    g_hash_table_unref(saving->sources);
    g_free(saving);
}

static void add_source(Saving *saving, Bytes class_file) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *class = classfile_parse(class_file, &arena, &error);
    char *path = class ? playback_source_path(class) : NULL;
    if (!path || !g_hash_table_add(saving->sources, path)) return;
    g_auto(GStrv) lines = program_source_lines(session_program(saving->session), saving->options, class);
    if (lines) recording_writer_add_source(saving->writer, path, (const char *const *)lines);
}

void saving_add(void *context, const Event *event) {
    Saving *saving = context;
    bool is_failure = event->type == EVENT_END && event->end.reason == END_FAILED;
    if (event->type == EVENT_GATE || event->type == EVENT_INPUT || is_failure) return;
    recording_writer_add(saving->writer, event);
    if (event->type == EVENT_CLASS_FILE) add_source(saving, event->tail);
}

bool saving_has_stopped(const Saving *saving) {
    return recording_writer_has_stopped(saving->writer);
}

bool saving_is_full(const Saving *saving) {
    return recording_writer_is_full(saving->writer);
}

uint64_t saving_last_step(const Saving *saving) {
    return recording_writer_last_step(saving->writer);
}

bool saving_finish(Saving *saving, Error *error) {
    int failure = recording_writer_close(saving->writer);
    return failure ? output_file_report(saving->file, failure, error)
                   : output_file_finish(saving->file, error);
}
