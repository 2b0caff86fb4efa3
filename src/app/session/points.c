/* Running to the points of the command line, which keeps the caller waiting. */
#include "app/program/source_file.h"
#include "app/session.h"

#include <glib/gi18n.h>

/* A file that is named unlike its public class is compiled under the class's name. */
static char *compiled_name(const Session *session, const char *file_name) {
    const Program *program = session_program(session);
    const GPtrArray *sources = program ? program->sources : NULL;
    g_autofree char *written = g_path_get_basename(session_options(session)->program);
    if (!sources || !g_str_equal(written, file_name)) return g_strdup(file_name);
    g_autofree char *proper = source_file_proper_path(sources->pdata[0]);
    return g_path_get_basename(proper);
}

PointWatch *session_watch(const Session *session, const Point *point) {
    g_autofree char *name = point->name ? compiled_name(session, point->name) : NULL;
    return point_watch_new(point, name);
}

static bool refuse_as_early(const Point *point, const Model *model, Error *error) {
    g_autofree char *step = g_strdup_printf("%" G_GUINT64_FORMAT, model->step);
    return error_set(error, _("The recording starts at step %s, after the point %s."), step, point->text);
}

bool session_run_to(Session *session, const Point *point, Error *error) {
    if (!session_finish(session, error)) return false;
    if (point->kind == POINT_NONE) return true;
    const Model *model = session_model(session);
    g_autoptr(PointWatch) watch = session_watch(session, point);
    if (point_watch_is_reached(watch, model)) return true;
    if (model->step == session_horizon(session)->first_step && point_is_past(point, model))
        return refuse_as_early(point, model, error);
    if (model->phase != PHASE_ENDED) {
        session_pursue(session, pursuit_of_point(point, watch));
        if (!session_finish(session, error)) return false;
        if (model->phase != PHASE_ENDED || point_watch_is_reached(watch, model)) return true;
    }
    return point_watch_report_missed(watch, model, error);
}

static bool refuse_order(const Options *options, Error *error) {
    return error_set_usage(error, _("--to %s comes before --from %s. Swap them, or add #2 for a later time."),
                           options->to.text, options->from.text);
}

bool session_run_to_start(Session *session, PointWatch *to, Error *error) {
    const Options *options = session_options(session);
    const Model *model = session_model(session);
    if (options->from.kind == POINT_NONE || !point_needs_tracing(&options->to))
        return session_run_to(session, &options->from, error) &&
               (!point_is_past(&options->to, model) || refuse_order(options, error));

    /* --to must see every step on the way, to count how often it is reached. */
    g_autoptr(PointWatch) from = session_watch(session, &options->from);
    while (!point_watch_is_reached(from, model)) {
        if (point_watch_is_reached(to, model)) return refuse_order(options, error);
        if (model->phase == PHASE_ENDED) return point_watch_report_missed(from, model, error);
        session_go(session, GOAL_STEP);
        if (!session_finish(session, error)) return false;
    }
    return true;
}
