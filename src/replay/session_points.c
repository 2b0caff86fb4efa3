/* Going to points: those typed in the window, and those of the command line, for which the caller waits. */
#include "replay/program/source_file.h"
#include "replay/session_state.h"

/* A file that is named unlike its public class is compiled under the class's name. */
static char *compiled_name(const Session *session, const char *file_name) {
    const Program *program = session_program(session);
    const GPtrArray *sources = program ? program->sources : NULL;
    g_autofree char *written = g_path_get_basename(session_options(session)->program);
    if (!sources || session_options(session)->program_kind != PROGRAM_SOURCE ||
        !g_str_equal(written, file_name))
        return g_strdup(file_name);
    g_autofree char *proper = source_file_proper_path(sources->pdata[0]);
    return g_path_get_basename(proper);
}

PointWatch *session_watch(const Session *session, const Point *point) {
    g_autofree char *name = point->name ? compiled_name(session, point->name) : NULL;
    return point_watch_new(point, name);
}

/* The `number` of its first pause, or UINT32_MAX if that is not at hand. */
static uint32_t find_pause(const Point *point, const Model *model, const Horizon *horizon) {
    if (!point_is_of_collection(point)) return UINT32_MAX;
    const Collection *running = &model->collecting.collection;
    bool is_running = model->collecting.is_active && running->id == point->number;
    return MIN(point_known_pause(point, &horizon->timeline), is_running ? running->number : UINT32_MAX);
}

bool session_go_to_point(Session *session, const char *text, Error *error) {
    g_auto(Point) parsed = {0};
    if (!point_parse(text, &parsed, error)) return false;
    const Horizon *horizon = session_horizon(session);
    session_pause(session);
    g_clear_pointer(&session->watch, point_watch_free);
    Point last = session->point, *point = &session->point;
    *point = parsed;
    parsed = last;
    session->watch = session_watch(session, point);

    const Model *model = session_model(session);
    uint32_t pause = find_pause(point, model, horizon);
    bool is_known = pause != UINT32_MAX;
    StopCondition condition = condition_of_far_step(UINT64_MAX);
    if (point->kind == POINT_STEP) {
        session_seek(session, point->number);
    } else if (is_known || point_is_past(point, model) || (point_is_in_code(point) && horizon->has_begun)) {
        condition_heed_point(&condition, point, model);
        if (point_is_of_collection(point)) condition.skip.collection = is_known ? pause : 0;
        session_set_condition(session, condition);
        g_ptr_array_add(session->watches, session->watch);
        session_head_for(session,
                         is_known ? target_of_collection(pause) : target_of_step(horizon->first_step));
    } else {
        session_run_watching(session, condition, &session->watch, 1);
    }
    return true;
}

bool session_has_found_point(Session *session, Error *error) {
    const Model *model = session_model(session);
    return model->phase != MODEL_ENDED || point_watch_is_reached(session->watch, model) ||
           point_watch_report_missed(session->watch, model, error);
}

static bool refuse_as_early(const Point *point, const Model *model, Error *error) {
    g_autofree char *step = g_strdup_printf("%" G_GUINT64_FORMAT, model->step);
    return error_set(error, _("The recording starts at step %s, after the point %s."), step, point->text);
}

bool session_run_to_any(Session *session, PointWatch *const *watches, size_t count, Error *error) {
    session_run_watching(session, condition_of_far_step(UINT64_MAX), watches, count);
    if (session_finish(session, error)) return true;
    if (session->watches->len) session_pause(session); /* they are the caller's to free */
    return false;
}

static bool refuse_order(const Point *from, const Point *to, Error *error) {
    return error_set_usage(error, _("--to %s comes before --from %s. Swap them, or add #2 for a later time."),
                           to->text, from->text);
}

/* `later` watches for `to`, or is NULL. It counts on the way, and must not be reached first. */
static bool run_to(Session *session, const Point *point, const Point *to, PointWatch *later, Error *error) {
    if (!session_finish(session, error)) return false;
    if (point->kind == POINT_NONE) return true;
    const Model *model = session_model(session);
    g_autoptr(PointWatch) watch = session_watch(session, point);
    while (!point_watch_is_reached(watch, model)) {
        if (model->step == session_horizon(session)->first_step && point_is_past(point, model))
            return refuse_as_early(point, model, error);
        if (later && point_watch_is_reached(later, model)) return refuse_order(point, to, error);
        if (model->phase == MODEL_ENDED) return point_watch_report_missed(watch, model, error);
        if (!session_run_to_any(session, (PointWatch *[]){watch, later}, 2, error)) return false;
    }
    return true;
}

bool session_run_to(Session *session, const Point *point, Error *error) {
    return run_to(session, point, NULL, NULL, error);
}

bool session_run_to_start(Session *session, const Point *from, const Point *to, PointWatch *watch,
                          Error *error) {
    return run_to(session, from, to, point_is_in_code(to) ? watch : NULL, error) &&
           (!point_is_past(to, session_model(session)) || refuse_order(from, to, error));
}
