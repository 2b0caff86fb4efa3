/* jvmscope state and jvmscope trace. What the program prints is part of their JSON, and goes nowhere else. */
#include "app/commands.h"
#include "app/session.h"
#include "app/why/why.h"
#include "model/json/json.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

/* Takes over `json`, which may be NULL. */
static void write_line(FILE *file, cJSON *json) {
    if (!json) return;
    g_autofree char *text = json_print(json);
    fprintf(file, "%s\n", text);
}

static bool report_unwritable(const char *path, Error *error) {
    return error_set(error, _("Cannot write %s: %s. Choose another place for it."),
                     path ? path : _("the output"), g_strerror(errno));
}

static bool check_written(FILE *file, const char *path, Error *error) {
    return (fflush(file) == 0 && !ferror(file)) || report_unwritable(path, error);
}

/* ---- state ---- */

static cJSON *describe_object(Session *session, int64_t number, Error *error) {
    View view;
    view_init(&view);
    bool is_found = why_select(session, &view, number, error);
    cJSON *life = is_found ? json_of_life(session_model(session), view.selected, view.questions.story) : NULL;
    view_clear(&view);
    return life;
}

int command_state(const Options *options, Error *error) {
    const Point end = {.kind = POINT_END, .occurrence = 1};
    g_autoptr(Session) session = session_new(options, (SessionSetup){0});
    if (!session_run_to(session, options->at.kind == POINT_NONE ? &end : &options->at, error)) return 1;
    cJSON *life = options->has_object ? describe_object(session, options->object, error) : NULL;
    if (options->has_object && !life) return 1;
    json_write_state(stdout, session_model(session), life);
    return !check_written(stdout, NULL, error);
}

/* ---- trace ---- */

typedef struct {
    Session *session;
    PointWatch *to; /* NULL without --to */
    FILE *file;     /* NULL until --from is reached, so that a run that fails before it overwrites nothing */
} Trace;

static void write_effect(void *context, const Model *model, const Event *event) {
    const Trace *trace = context;
    if (trace->file && !event_is_step(event->type)) write_line(trace->file, json_of_event(model, event));
}

static bool write_steps(Trace *trace, Error *error) {
    const Model *model = session_model(trace->session);
    while (!ferror(trace->file) && !(trace->to && point_watch_is_reached(trace->to, model))) {
        if (model->phase == PHASE_ENDED)
            return !trace->to || point_watch_report_missed(trace->to, model, error);
        write_line(trace->file, json_of_event(model, &model->current));
        session_go(trace->session, GOAL_STEP);
        if (!session_finish(trace->session, error)) return false;
    }
    return true;
}

int command_trace(const Options *options, Error *error) {
    Trace trace = {0};
    g_autoptr(Session) session =
        session_new(options, (SessionSetup){.observer = write_effect, .context = &trace});
    if (!session_finish(session, error)) return 1;
    g_autoptr(PointWatch) to = options->to.kind == POINT_NONE ? NULL : session_watch(session, &options->to);
    trace.session = session;
    trace.to = to;
    if (!session_run_to_start(session, to, error)) return 1;

    trace.file = options->output ? fopen(options->output, "we") : stdout;
    if (!trace.file) return !report_unwritable(options->output, error);
    bool is_done = write_steps(&trace, error) && check_written(trace.file, options->output, error);
    if (options->output) fclose(trace.file);
    return !is_done;
}
