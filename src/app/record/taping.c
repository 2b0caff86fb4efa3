/* On the way to --from, only what stays true afterwards is written, such as output. The state there is then
 * told by the model, and from there on every event is passed through. */
#include "app/record/taping.h"

#include "app/record/saving.h"
#include "model/folding/keyframe.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <stdio.h>

enum { STEPS_AT_A_TIME = 64 * 1024 };

typedef struct {
    Progress *progress;
    Session *session;
    const Model *model;
    Encoder *early; /* what has come before there is a Saving */
    Saving *saving;
    bool is_interrupted;
} Taping;

static void observe(void *context, const Model *model, const Event *event) {
    Taping *taping = context;
    bool has_begun = taping->saving && saving_has_begun(taping->saving);
    if (!has_begun && !event_outlasts_keyframes(event->type)) return;
    if (taping->saving)
        saving_add(taping->saving, model, event);
    else
        encoder_add(taping->early, event);
}

static bool may_go_on(void *context, Error *error) {
    Taping *taping = context;
    progress_show_run(taping->progress, taping->model);
    taping->is_interrupted = !progress_check(error);
    return !taping->is_interrupted;
}

static void add_early_events(Taping *taping) {
    g_autoptr(Decoder) decoder = decoder_new();
    for (Event event; decoder_next(decoder, encoder_bytes(taping->early), &event) == DECODED_EVENT;)
        saving_add(taping->saving, taping->model, &event);
}

static void add_told_event(void *context, const Event *event) {
    Taping *taping = context;
    saving_add(taping->saving, taping->model, event);
}

static bool begin(Taping *taping, const Point *from, Error *error) {
    uint32_t collection = taping->model->collecting.collection.number;
    if (!model_can_be_told(taping->model))
        return error_set(
            error, _("A recording cannot begin in the middle of GC(%u), where %s is. Use --from gc:%u."),
            collection, from->text, collection);
    model_tell(taping->model, add_told_event, taping);
    return true;
}

static bool take_steps(Taping *taping, PointWatch *to, Error *error) {
    const Model *model = taping->model;
    while (!saving_has_stopped(taping->saving) && !(to && point_watch_is_reached(to, model))) {
        if (model->phase == MODEL_ENDED) return !to || point_watch_report_missed(to, model, error);
        session_go_steps(taping->session, to ? 1 : STEPS_AT_A_TIME);
        if (session_finish(taping->session, error)) continue;
        if (taping->is_interrupted) error_clear(error);
        return taping->is_interrupted;
    }
    return true;
}

static void report_success(const Taping *taping, const char *name) {
    g_autofree char *step = g_strdup_printf("%" PRIu64, saving_last_step(taping->saving));
    progress_clear(taping->progress);
    if (taping->is_interrupted)
        fprintf(stderr, _("The recording was interrupted, so %s ends at step %s.\n"), name, step);
    else if (saving_is_full(taping->saving))
        fprintf(stderr, _("The recording could not be any longer, so %s ends at step %s.\n"), name, step);
    else if (taping->progress->is_shown)
        fprintf(stderr, _("Wrote %s, which ends at step %s.\n"), name, step);
}

bool tape(const Options *options, OutputFile *file, Progress *progress, Error *error) {
    g_autoptr(Encoder) early = encoder_new();
    Taping taping = {progress, .early = early};
    g_autoptr(Session) session = taping.session =
        session_new(options, (SessionSetup){.observer = observe, .may_go_on = may_go_on, .context = &taping});
    taping.model = session_model(session);
    if (!session_finish(session, error)) return false;

    g_autoptr(Saving) saving = taping.saving = saving_new(session, file);
    add_early_events(&taping);
    g_autoptr(PointWatch) to = options->to.kind == POINT_NONE ? NULL : session_watch(session, &options->to);
    if (!session_run_to_start(session, to, error) || !begin(&taping, &options->from, error) ||
        !take_steps(&taping, to, error) || !saving_finish(saving, error))
        return false;
    report_success(&taping, file->name);
    return true;
}
