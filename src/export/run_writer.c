#include "export/run_writer.h"

#include "model/folding/fold.h"
#include "model/folding/keyframe.h"
#include "replay/source/playback.h"
#include "viewer/anonymous.h"

static void add_source(RunWriter *writer, Bytes class_file) {
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    const ClassFile *class = classfile_parse(class_file, &arena, &error);
    char *path = class ? playback_source_path(class) : NULL;
    if (!path || !g_hash_table_add(writer->sources, path)) return;
    const char *const *lines = session_source(writer->session, &(ModelClass){.is_user = true, .file = class});
    if (lines) recording_writer_add_source(writer->events, path, lines);
}

static void add_to_keyframe(void *events, const Event *event) {
    if (!event_is_step(event->type)) recording_writer_add_to_index(events, event);
}

/* A keyframe must leave its reader settled one step later. */
static void add_keyframe_if_due(RunWriter *writer) {
    const Model *model = writer->as_read;
    if (!recording_writer_wants_keyframe(writer->events) || !model_can_be_told(model) ||
        (model->schedule.has_company && model_last_keyframe_for(model->step + 1) != model->step))
        return;
    recording_writer_begin_keyframe(writer->events, (SkippingEvent){model->step, model->heap.next_object});
    model_tell(model, add_to_keyframe, writer->events);
    recording_writer_end_keyframe(writer->events);
}

static void write_event(void *context, const Event *event) {
    RunWriter *writer = context;
    model_fold(writer->as_read, event);
    if (event_is_step(event->type)) add_keyframe_if_due(writer);
    if (event_outlasts_keyframes(event->type)) recording_writer_add_to_index(writer->events, event);
    recording_writer_add(writer->events, event);
    writer->has_begun |= event_is_step(event->type) || event->type == EVENT_END;
    /* The source of the JDK and of libraries is not the author's to pass on. A class file follows its class.
     */
    if (event->type == EVENT_CLASS) writer->is_at_users_class = event->class.is_user;
    if (event->type == EVENT_CLASS_FILE && writer->is_at_users_class) add_source(writer, event->tail);
}

RunWriter *run_writer_new(Session *session, OutputFile *file) {
    signals_block_for_writes();
    g_auto(Description) description = session_description(session);
    description_make_anonymous(&description);
    Secrets *secrets = secrets_new(session_options(session), session_program(session));
    RunWriter *writer = g_new(RunWriter, 1);
    *writer = (RunWriter){session,
                          file,
                          redaction_new(secrets, write_event, writer),
                          recording_writer_new(output_file_sequential(file), &description),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .as_read = model_new()};
    return writer;
}

void run_writer_free(RunWriter *writer) {
    redaction_free(writer->redaction);
    recording_writer_free(writer->events);
    g_hash_table_unref(writer->sources);
    model_free(writer->as_read);
    g_free(writer);
}

void run_writer_add(RunWriter *writer, const Model *model, const Event *event) {
    bool is_failure = event->type == EVENT_END && event->end.reason == END_FAILED;
    if (event->type != EVENT_GATE && event->type != EVENT_INPUT && !is_failure)
        redaction_add(writer->redaction, model, event);
}

static uint64_t longest_stride(void *context, const Hop *hops, uint64_t most) {
    const RunWriter *writer = context;
    return redaction_longest_stride(writer->redaction, hops,
                                    MIN(most, recording_writer_room_for_hops(writer->events)));
}

static void add_stride(void *context, const Stride *stride) {
    RunWriter *writer = context;
    redaction_pass_stride(writer->redaction, stride);
    model_fold_stride(writer->as_read, stride);
    recording_writer_add_stride(writer->events, stride);
}

StrideObserver run_writer_stride_observer(RunWriter *writer) {
    return (StrideObserver){longest_stride, add_stride, writer};
}

bool run_writer_finish(RunWriter *writer, Error *error) {
    int failure = recording_writer_close(writer->events);
    return failure ? output_file_report(writer->file, failure, error)
                   : output_file_finish(writer->file, error);
}
