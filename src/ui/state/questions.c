#include "ui/state/questions.h"

#include "model/debugger/origin.h"
#include "model/heap/census.h"
#include "model/heap/colours.h"
#include "model/heap/story.h"
#include "ui/state/view.h"

/* An action has two numbers, and these must hold a whole Spot. The lowest byte of its index is the Asking. */
Action ask_action(Asking asking, uint64_t subject) {
    return (Action){ACTION_ASK, subject, asking};
}

Action ask_origin(Spot spot) {
    Location place = spot.place;
    uint32_t owner = place.kind == LOCATION_STATIC ? place.class_id
                     : place.object                ? place.object
                                                   : spot.thread;
    return (Action){ACTION_ASK, (uint64_t)owner << 32 | place.depth,
                    (int64_t)place.index << 16 | place.kind << 8 | ASK_ORIGIN};
}

bool asks_for_origin(Action action) {
    return action.kind == ACTION_ASK && (uint8_t)action.index == ASK_ORIGIN;
}

static Spot spot_of(Action action) {
    uint32_t owner = (uint32_t)(action.subject >> 32), index = (uint32_t)(action.index >> 16);
    Spot spot = {.place = {(uint8_t)(action.index >> 8), (uint32_t)action.subject, index, 0, 0}};
    if (spot.place.kind == LOCATION_STATIC)
        spot.place.class_id = owner;
    else if (spot.place.kind == LOCATION_FIELD || spot.place.kind == LOCATION_ELEMENT)
        spot.place.object = owner;
    else
        spot.thread = owner;
    return spot;
}

void questions_drop_trail(Questions *questions) {
    if (questions->trail) g_rc_box_release(g_steal_pointer(&questions->trail));
}

static void start_trail(Questions *questions, Spot spot) {
    Trail *trail = g_rc_box_new(Trail);
    *trail = (Trail){.spot = spot, .start = questions->trail ? questions->trail->start : UINT64_MAX};
    questions_drop_trail(questions);
    questions->trail = trail;
}

/* The table is shown only beside the heap. */
static Action toggle_census(View *view) {
    bool shows_heap = view_heap_look(view->kind) != HEAP_NOT_SHOWN && !view->lone_panel;
    if (shows_heap && view->questions.shows_census && !view->selected) return ask_action(ASK_CLOSE, 0);
    if (!shows_heap) view_apply(view, (Action){.kind = ACTION_HEAP});
    return ask_action(ASK_CENSUS, view->questions.census_kind);
}

static void toggle_beside_objects(View *view, bool *is_shown) {
    *is_shown = !*is_shown || !view_steps_by_lines(view) || view->lone_panel;
    view_apply(view, (Action){.kind = ACTION_OBJECTS});
}

static void apply(View *view, Action action) {
    Questions *questions = &view->questions;
    if (action.kind == ACTION_CENSUS) action = toggle_census(view);
    if (action.kind == ACTION_VALUES) toggle_beside_objects(view, &questions->shows_values);
    if (action.kind == ACTION_CALLS) toggle_beside_objects(view, &questions->shows_calls);
    if (action.kind != ACTION_ASK) return;
    ObjectId was_selected = view->selected;
    switch ((Asking)(uint8_t)action.index) {
    case ASK_NOTHING: break;
    case ASK_OBJECT: view->selected = (ObjectId)action.subject; break;
    case ASK_CENSUS:
        questions->shows_census = true;
        questions->census_kind = (uint32_t)action.subject;
        view->selected = 0;
        break;
    case ASK_ROW: questions->opened_row = questions->opened_row == action.subject ? 0 : action.subject; break;
    case ASK_CLASS_ROW:
        if (view_heap_look(view->kind) == HEAP_NOT_SHOWN) view_apply(view, (Action){.kind = ACTION_HEAP});
        view_apply(view, ask_action(ASK_CENSUS, CENSUS_BY_CLASS));
        questions->opened_row = action.subject;
        view->scrolls[PANE_WHY].is_held = false;
        break;
    case ASK_TOOL:
        questions->tool = questions->tool == action.subject ? 0 : (uint32_t)action.subject;
        view->scrolls[PANE_TOOL].is_held = false;
        break;
    case ASK_THREAD:
        questions->thread = (ThreadId)action.subject;
        view_apply(view, (Action){.kind = ACTION_THREADS});
        break;
    case ASK_CLOSE:
        questions->shows_census = false;
        view->selected = 0;
        break;
    case ASK_ORIGIN: start_trail(questions, spot_of(action)); break;
    case ASK_TRACE:
        printed_trace_release(questions->trace);
        questions->trace = printed_trace_new(action.subject);
        break;
    }
    if (view->selected != was_selected) view->scrolls[PANE_WHY].is_held = false;
}

void questions_clear(Questions *questions) {
    story_release(questions->story);
    questions_drop_trail(questions);
    printed_trace_release(questions->trace);
    line_release(questions->line);
    line_release(questions->line_search);
    call_log_release(questions->calls);
    *questions = (Questions){0};
}

const Line *view_line(const View *view, const Model *model) {
    const Line *line = view->questions.line;
    bool is_current = line && line->step == model->step && line->language == language_current();
    return is_current && view_steps_by_lines(view) && model->phase != MODEL_STARTING ? line : NULL;
}

const CallLog *view_calls(const View *view, const Model *model) {
    return call_log_covers(view->questions.calls, model->step) && model->phase != MODEL_STARTING
               ? view->questions.calls
               : NULL;
}

Explanation *view_explanation(const View *view, const Model *model) {
    return view_steps_by_lines(view) && !model_is_at_collector(model)
               ? line_explanation(view_line(view, model), model)
               : explanation_new(model);
}

static void clear(View *view) {
    questions_clear(&view->questions);
}

/* Nobody has asked for the line and the calls, so they stay. */
static void reset(View *view) {
    Questions kept = {.line = g_steal_pointer(&view->questions.line),
                      .calls = g_steal_pointer(&view->questions.calls)};
    questions_clear(&view->questions);
    view->questions = kept;
}

const ViewFeature questions_feature = {.clear = clear, .apply = apply, .reset = reset};
