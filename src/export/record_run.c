/* On the way to --from, only what stays true afterwards is written, such as output. The state there is then
 * told by the model, and from there on every event is passed through. */
#include "export/record_run.h"

#include "export/run_writer.h"
#include "model/folding/keyframe.h"

#define MOST_SPARE_TIME (5 * G_TIME_SPAN_SECOND)

enum { STEPS_AT_A_TIME = 64 * 1024 };

typedef struct {
    Progress *progress;
    Session *session;
    const Model *model;
    Encoder *early; /* what has come before there is a RunWriter */
    RunWriter *writer;
    int64_t deadline; /* 0 if there is none */
    bool is_interrupted;
} RunRecording;

static void run_recording_clear(RunRecording *recording) {
    g_clear_pointer(&recording->writer, run_writer_free);
    session_free(recording->session);
    encoder_free(recording->early);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunRecording, run_recording_clear)

static void observe(void *context, const Model *model, const Event *event) {
    RunRecording *recording = context;
    bool has_begun = recording->writer && recording->writer->has_begun;
    if (!has_begun && !event_outlasts_keyframes(event->type)) return;
    if (recording->writer)
        run_writer_add(recording->writer, model, event);
    else
        encoder_add(recording->early, event);
}

static bool may_write_on(void *context, Error *error) {
    RunRecording *recording = context;
    progress_show_run(recording->progress, recording->model);
    recording->is_interrupted = !progress_check(error);
    return !recording->is_interrupted &&
           (!recording->deadline || g_get_monotonic_time() < recording->deadline);
}

static void open_session(RunRecording *recording, const RunOptions *run, SessionSetup setup) {
    setup.observer = observe;
    setup.may_go_on = may_write_on;
    setup.context = recording;
    recording->early = encoder_new();
    recording->session = session_new(run, setup);
    recording->model = session_model(recording->session);
}

static bool open_writer(RunRecording *recording, OutputFile *file, Error *error) {
    if (!session_finish(recording->session, error)) return false;
    recording->writer = run_writer_new(recording->session, file);
    g_autoptr(Decoder) decoder = decoder_new();
    for (Event event; decoder_next(decoder, encoder_bytes(recording->early), &event) == DECODED_EVENT;)
        run_writer_add(recording->writer, recording->model, &event);
    return true;
}

static void add_told_event(void *context, const Event *event) {
    RunRecording *recording = context;
    run_writer_add(recording->writer, recording->model, event);
}

static void begin_here(RunRecording *recording) {
    model_tell(recording->model, add_told_event, recording);
    session_observe_strides(recording->session, run_writer_stride_observer(recording->writer));
}

/* ---- Between two points ---- */

static bool begin(RunRecording *recording, const Point *from, Error *error) {
    uint32_t collection = recording->model->collecting.collection.id;
    if (!model_can_be_told(recording->model))
        return error_set(
            error, _("A recording cannot begin in the middle of GC(%u), where %s is. Use --from gc:%u."),
            collection, from->text, collection);
    begin_here(recording);
    return true;
}

static bool take_steps(RunRecording *recording, PointWatch *to, Error *error) {
    const Model *model = recording->model;
    while (!recording_writer_has_stopped(recording->writer->events) &&
           !(to && point_watch_is_reached(to, model))) {
        if (model->phase == MODEL_ENDED) return !to || point_watch_report_missed(to, model, error);
        session_go_steps_or(recording->session, STEPS_AT_A_TIME, to);
        if (session_finish(recording->session, error)) continue;
        if (recording->is_interrupted) error_clear(error);
        return recording->is_interrupted;
    }
    return true;
}

static void report_run(const RunRecording *recording, const char *name) {
    g_autofree char *step =
        g_strdup_printf("%" PRIu64, recording_writer_last_step(recording->writer->events));
    progress_clear(recording->progress);
    if (recording->is_interrupted)
        fprintf(stderr, _("The recording was interrupted, so %s ends at step %s.\n"), name, step);
    else if (recording_writer_is_full(recording->writer->events))
        fprintf(stderr, _("The recording could not be any longer, so %s ends at step %s.\n"), name, step);
    else if (recording->progress->is_shown)
        fprintf(stderr, _("Wrote %s, which ends at step %s.\n"), name, step);
}

bool record_run(const RunOptions *run, const Point *from, const Point *to, OutputFile *file, const char *name,
                Progress *progress, Error *error) {
    g_auto(RunRecording) recording = {.progress = progress};
    open_session(&recording, run, (SessionSetup){0});
    if (!open_writer(&recording, file, error)) return false;
    g_autoptr(PointWatch) watch = to->kind == POINT_NONE ? NULL : session_watch(recording.session, to);
    if (!session_run_to_start(recording.session, from, to, watch, error) || !begin(&recording, from, error) ||
        !take_steps(&recording, watch, error) || !run_writer_finish(recording.writer, error))
        return false;
    report_run(&recording, name);
    return true;
}

/* ---- An excerpt ---- */

static bool step_to(RunRecording *recording, uint64_t step, Error *error) {
    const Model *model = recording->model;
    while (model->step < step && model->phase != MODEL_ENDED &&
           !recording_writer_has_stopped(recording->writer->events)) {
        session_go_steps(recording->session, MIN(step - model->step, STEPS_AT_A_TIME));
        if (!session_finish(recording->session, error)) return false;
    }
    return true;
}

bool record_excerpt(const RunOptions *run, Excerpt *excerpt, OutputFile *file, Error *error) {
    g_auto(RunRecording) recording = {.progress = &(Progress){0}};
    open_session(&recording, run, (SessionSetup){.is_interactive = true, .choices = excerpt->choices});
    if (excerpt->input) session_type(recording.session, excerpt->input);
    session_end_input(recording.session);
    if (!open_writer(&recording, file, error)) return false;
    if (excerpt->first_step) session_seek(recording.session, excerpt->first_step);
    if (!session_finish(recording.session, error)) return false;
    while (!model_can_be_told(recording.model)) {
        session_go(recording.session, GOAL_STEP);
        if (!session_finish(recording.session, error)) return false;
    }
    excerpt->first_step = recording.model->step;
    begin_here(&recording);
    if (!step_to(&recording, excerpt->last_step, error)) return false;

    /* One call into the library can take any time. */
    recording.deadline = g_get_monotonic_time() + MOST_SPARE_TIME;
    if (!step_to(&recording, excerpt->last_step + excerpt->spare_steps, error) && error->message)
        return false;
    return run_writer_finish(recording.writer, error);
}
