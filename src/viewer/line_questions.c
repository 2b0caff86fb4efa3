#include "viewer/line_questions.h"

#include "model/debugger/origin.h"
#include "replay/surveys.h"
#include "viewer/recent_changes.h"

/* For a heap with more objects than this, a second model is too dear for the titles of folded frames. */
enum { MOST_OBJECTS_FOR_TITLES = 200 * 1000 };

void forget_other_runs(const Session *session, Questions *questions) {
    uint32_t run = session_run_number(session);
    if (questions->line && questions->line->run != run) g_clear_pointer(&questions->line, line_release);
    if (questions->calls && questions->calls->run != run)
        g_clear_pointer(&questions->calls, call_log_release);
    if (questions->line_search && questions->line_search->run != run)
        g_clear_pointer(&questions->line_search, line_release);
}

/* ---- The line ---- */

enum { NEAR_STEPS = 256 };

typedef struct {
    Line *line, *known; /* the latter may be NULL */
} LineRequest;

/* After a step forwards there is no need to look further back, where a long collection may lie. */
static bool find_start(SearchCursor *cursor, const Line *known, Line *line) {
    const Model *model = cursor_model(cursor);
    if (!known || !known->ends_at_stop || known->step >= line->step || line->step - known->step > NEAR_STEPS)
        return cursor_find_line_stop(cursor, line->step, 1, &line->first_step);
    LineStops stops = {0};
    line->first_step = known->step;
    bool goes_on = cursor_seek(cursor, known->step);
    for (; goes_on && model->step < line->step; goes_on = cursor_step(cursor))
        if (line_stops_see(&stops, model)) line->first_step = model->step;
    return goes_on;
}

static bool narrate(SearchCursor *cursor, const Line *known, Line *line) {
    const Model *model = cursor_model(cursor);
    g_autoptr(Narrator) narrator = narrator_new(line);
    if (!find_start(cursor, known, line) || !cursor_seek(cursor, line->first_step)) return false;
    while (model->step < line->step) {
        narrator_see(narrator, model);
        if (!cursor_step(cursor)) return false;
    }
    narrator_finish(narrator, model);
    return true;
}

/* A line that cannot be told, as at the end of a damaged recording, is not asked for again. */
static void find_line(SearchCursor *cursor, void *context) {
    const LineRequest *request = context;
    Line *line = request->line;
    if (narrate(cursor, request->known, line))
        line->changes = recent_changes_find(cursor, request->known ? request->known->changes : NULL,
                                            line->first_step, line->step);
    line->is_complete = !cursor_is_cancelled(cursor);
}

static void free_line_request(void *context) {
    LineRequest *request = context;
    line_release(request->line);
    line_release(request->known);
    g_free(request);
}

bool work_on_line(Session *session, View *view) {
    Questions *questions = &view->questions;
    const Model *model = session_model(session);
    Line *sought = questions->line_search;
    if (sought && sought->is_complete) {
        line_release(questions->line);
        questions->line = g_steal_pointer(&questions->line_search);
        sought = NULL;
    }
    if (!view_steps_by_lines(view) || view_line(view, model)) return false;
    if (sought && sought->step == model->step && session_is_asked(session)) return true;
    line_release(sought);
    questions->line_search = line_new(model->step, session_run_number(session));
    LineRequest request = {line_keep(questions->line_search),
                           questions->line ? line_keep(questions->line) : NULL};
    session_search(session, find_line, g_memdup2(&request, sizeof request), free_line_request);
    return true;
}

/* ---- The calls ---- */

/* It goes on as far as the run is known, so that stepping seldom has to wait for it. */
static void extend_log(SearchCursor *cursor, void *context) {
    CallLog *log = context;
    uint64_t end = MIN(log->limit, MAX(cursor_horizon(cursor)->last_step, cursor_model(cursor)->step) + 1);
    bool goes_on = cursor_seek(cursor, log->end);
    while (goes_on) {
        call_log_see(log, cursor_model(cursor));
        goes_on = log->end < end && cursor_step(cursor);
    }
    if (!cursor_is_cancelled(cursor)) log->end = MAX(log->end, end);
}

static void release_log(void *log) {
    call_log_release(log);
}

static bool wants_calls(const View *view, const Model *model) {
    if (view_steps_by_lines(view)) return true;
    return model->heap.objects.count <= MOST_OBJECTS_FOR_TITLES && model_needs_call_log(model);
}

bool work_on_calls(Session *session, View *view) {
    const Model *model = session_model(session);
    CallLog **log = &view->questions.calls;
    if (view_calls(view, model) || !wants_calls(view, model)) return false;
    if (!*log || (*log)->limit != call_stretch_end(model->step)) {
        call_log_release(*log);
        *log = call_log_new(model->step, session_horizon(session)->first_step, session_run_number(session));
    } else if (session_is_asked(session)) {
        return true;
    }
    session_search(session, extend_log, call_log_keep(*log), release_log);
    return true;
}

/* ---- A stack trace ---- */

static bool has_stack_of(void *trace, const Model *model) {
    return printed_trace_match(trace, model) != NULL;
}

static bool throws_with_stack_of(void *trace, const Model *model) {
    return printed_trace_is_thrown(trace, model) && has_stack_of(trace, model);
}

static bool is_in_frame(void *context, const Model *model) {
    const Spot *frame = context;
    return step_is_of_frame(model, frame->thread, frame->place.depth);
}

static StopRequest *survey_unwinding(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Model *model) {
    return survey_steps(STEP_BIT(EVENT_UNWIND));
}

static StopRequest *survey_frame_call(void *context, const Model *model) {
    const Spot *frame = context;
    return survey_stepped_call(model, frame->thread, frame->place.depth);
}

/* An exception that is printed need not have been thrown. */
static bool find_stack(SearchCursor *cursor, PrintedTrace *trace, uint64_t *step) {
    cursor_set_surveyor(cursor, survey_unwinding, NULL);
    bool is_thrown = cursor_find_last(cursor, 0, trace->printed_at + 1, throws_with_stack_of, trace, step);
    cursor_set_surveyor(cursor, NULL, NULL);
    return is_thrown || cursor_find_last(cursor, 0, trace->printed_at + 1, has_stack_of, trace, step);
}

/* The top line leads to the throw, and any other to the call that it waits for. */
static void follow_trace(SearchCursor *cursor, void *context) {
    PrintedTrace *trace = context;
    const Model *model = cursor_model(cursor);
    uint64_t step;
    if (find_stack(cursor, trace, &step) && cursor_seek(cursor, step)) {
        const ModelFrame *chosen = printed_trace_match(trace, model);
        Spot frame = {{.depth = chosen->depth}, model->current.step.thread};
        cursor_set_surveyor(cursor, survey_frame_call, &frame);
        if (chosen == model_current_frame(model) ||
            cursor_find_last(cursor, 0, step, is_in_frame, &frame, &step))
            trace->step = step;
    }
    trace->is_found = !cursor_is_cancelled(cursor);
}

static void release_trace(void *trace) {
    printed_trace_release(trace);
}

bool work_on_trace(Session *session, View *view) {
    PrintedTrace *trace = view->questions.trace;
    if (!trace) return false;
    if (!trace->elements && printed_trace_read(trace, &session_model(session)->console))
        session_search(session, follow_trace, printed_trace_keep(trace), release_trace);
    if (trace->elements && !trace->is_found && session_is_asked(session)) return true;
    bool is_found = trace->is_found;
    if (is_found) session_seek(session, trace->step);
    g_clear_pointer(&view->questions.trace, printed_trace_release);
    return is_found;
}
