/* jvmscope state and jvmscope trace. What the program prints is part of their JSON, and goes nowhere else. */
#include "app/commands.h"
#include "app/record/output_file.h"
#include "app/record/progress.h"
#include "app/session.h"
#include "app/why/why.h"
#include "model/json/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Takes over `json`, which may be NULL. */
static void write_line(FILE *file, cJSON *json) {
    if (!json) return;
    g_autofree char *text = json_print(json);
    fprintf(file, "%s\n", text);
}

typedef struct {
    Session *session;
    Progress progress; /* without progress_start, so Ctrl+C simply ends the process */
    PointWatch *to;    /* NULL without --to */
    FILE *file;        /* NULL until --from is reached */
} Report;

static bool show_progress(void *context, G_GNUC_UNUSED Error *error) {
    Report *report = context;
    const Model *model = session_model(report->session);
    if (model->step > 0 && !report->file) progress_show_run(&report->progress, model);
    return true;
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
    Report report = {.progress.is_shown = isatty(STDERR_FILENO)};
    g_autoptr(Session) session = report.session =
        session_new(options, (SessionSetup){.may_go_on = show_progress, .context = &report});
    bool is_there = session_run_to(session, options->at.kind == POINT_NONE ? &end : &options->at, error);
    cJSON *life = is_there && options->has_object ? describe_object(session, options->object, error) : NULL;
    progress_clear(&report.progress);
    if (!is_there || (options->has_object && !life)) return 1;
    json_write_state(stdout, session_model(session), life);
    return 0;
}

/* ---- trace ---- */

static void write_effect(void *context, const Model *model, const Event *event) {
    const Report *report = context;
    if (report->file && !event_is_step(event->type)) write_line(report->file, json_of_event(model, event));
}

static bool write_steps(Report *report, Error *error) {
    const Model *model = session_model(report->session);
    while (!ferror(report->file) && !(report->to && point_watch_is_reached(report->to, model))) {
        if (model->phase == MODEL_ENDED)
            return !report->to || point_watch_report_missed(report->to, model, error);
        write_line(report->file, json_of_event(model, &model->current));
        session_go(report->session, GOAL_STEP);
        if (!session_finish(report->session, error)) return false;
    }
    return true;
}

static bool write_file(Report *report, OutputFile *output, Error *error) {
    report->file = fdopen(fcntl(output_file_sequential(output), F_DUPFD_CLOEXEC, 0), "w");
    if (!report->file) return output_file_report(output, errno, error);
    bool is_done = write_steps(report, error);
    if (is_done && ferror(report->file)) fputc('\n', report->file); /* to learn why */
    if (is_done && (fflush(report->file) != 0 || ferror(report->file)))
        is_done = output_file_report(output, errno, error);
    fclose(g_steal_pointer(&report->file));
    return is_done && output_file_finish(output, error);
}

int command_trace(const Options *options, Error *error) {
    g_autoptr(GPtrArray) inputs = output_file_inputs(options);
    g_autoptr(OutputFile) output = options->output ? output_file_new(options->output, inputs, error) : NULL;
    if (options->output && !output) return 1;
    Report report = {.progress.is_shown = isatty(STDERR_FILENO)};
    g_autoptr(Session) session = report.session = session_new(
        options, (SessionSetup){.observer = write_effect, .may_go_on = show_progress, .context = &report});
    if (!session_finish(session, error)) return 1;
    g_autoptr(PointWatch) to = options->to.kind == POINT_NONE ? NULL : session_watch(session, &options->to);
    report.to = to;
    bool is_there = session_run_to_start(session, to, error);
    progress_clear(&report.progress);
    if (!is_there) return 1;

    if (output) return !write_file(&report, output, error);
    report.file = stdout;
    return !write_steps(&report, error);
}
