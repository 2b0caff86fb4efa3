#include "viewer/why.h"

#include "replay/why/life_story.h"
#include "replay/why/value_origin.h"
#include "viewer/line_questions.h"

/* ---- The story ---- */

typedef struct {
    Story *story;
    uint64_t end;
} StoryRequest;

static void write_story(SearchCursor *cursor, void *context) {
    const StoryRequest *request = context;
    life_story_extend(cursor, request->story, request->end);
}

static void free_request(void *context) {
    StoryRequest *request = context;
    story_release(request->story);
    g_free(request);
}

static void work_on_story(Session *session, View *view) {
    Story **story = &view->questions.story;
    const Model *model = session_model(session);
    uint64_t end = session_horizon(session)->last_step;
    if (!view->selected || object_id_is_runtime(view->selected)) return;
    if (!*story || (*story)->object != view->selected || (*story)->run != session_run_number(session)) {
        story_release(*story);
        *story = story_new(view->selected, session_run_number(session));
    } else if (session_is_asked(session)) {
        return;
    }
    if ((*story)->is_begun && (*story)->end >= end) return;
    if (model->step == end && life_story_skips_to(*story, model)) return;
    session_search(session, write_story,
                   g_memdup2(&(StoryRequest){story_keep(*story), end}, sizeof(StoryRequest)), free_request);
}

/* ---- The trail ---- */

static void follow_trail(SearchCursor *cursor, void *trail) {
    value_origin_find(cursor, trail);
}

/* False if the trail is over: it was cancelled, or the viewer has left its step. */
static bool work_on_trail(Session *session, Trail *trail) {
    const Model *model = session_model(session);
    if (!trail->is_sent) {
        trail->is_sent = true;
        trail->value = spot_value(model, trail->spot);
        trail->step = trail->asked_at = trail->searched_to = model->step;
        if (trail->start == UINT64_MAX) trail->start = model->step;
        if (trail->value.type == SLOT_UNSET) return false;
        session_search(session, follow_trail, g_rc_box_acquire(trail), g_rc_box_release);
    } else if (trail->kind == ORIGIN_UNKNOWN) {
        return session_is_asked(session);
    } else if (!trail->is_followed) {
        trail->is_followed = true;
        if (model->step != trail->asked_at) return false;
        session_seek(session, trail->step);
    } else {
        return model->step == trail->step;
    }
    return true;
}

/* ---- All of them ---- */

/* A number that changes with all that the panels show of the answers. */
static uint64_t digest_of(const View *view, const Model *model) {
    const Questions *questions = &view->questions;
    const Story *story = questions->story;
    const Trail *trail = questions->trail;
    Key digest =
        story ? key_with(key_with(story->object, story->chapters->len), story->is_begun ? story->end : 0) : 0;
    digest = key_with(key_with(digest, view_line(view, model) != NULL), view_calls(view, model) != NULL);
    return trail ? key_with(key_with(digest, trail->kind), trail->searched_to >> 18) : digest;
}

/* There is one cursor, so they take turns: what has been clicked, then what the picture needs. */
static void work_at_rest(Session *session, View *view) {
    Questions *questions = &view->questions;
    if (work_on_trace(session, view)) return;
    if (questions->trail && !work_on_trail(session, questions->trail)) questions_drop_trail(questions);
    if (!session_is_at_rest(session) || (questions->trail && questions->trail->kind == ORIGIN_UNKNOWN))
        return;
    if (!work_on_line(session, view) && !work_on_calls(session, view)) work_on_story(session, view);
}

bool why_work(Session *session, View *view) {
    Questions *questions = &view->questions;
    const Model *model = session_model(session);
    forget_other_runs(session, questions);
    bool awaits_typing = session_awaits_typing(session);
    if (awaits_typing && !work_on_trace(session, view) && !model->is_skipping) work_on_line(session, view);
    if (!awaits_typing && !session_error(session) && session_is_at_rest(session) &&
        (model->phase == MODEL_AT_STEP || model->phase == MODEL_ENDED))
        work_at_rest(session, view);
    uint64_t shown = questions->digest;
    questions->digest = digest_of(view, model);
    return questions->digest != shown;
}

bool why_awaits_line(const Session *session, const View *view) {
    return view_steps_by_lines(view) && session_is_at_rest(session) && !session_error(session) &&
           !view_line(view, session_model(session));
}

bool why_finish(Session *session, View *view, Error *error) {
    do {
        if (!session_finish(session, error)) return false;
        why_work(session, view);
    } while (!session_is_at_rest(session) || session_is_asked(session));
    return true;
}

bool why_select(Session *session, View *view, int64_t number, Error *error) {
    const Model *model = session_model(session);
    ObjectId id = number < 0 ? (ObjectId)-number | RUNTIME_OBJECT_BIT : (ObjectId)number;
    bool is_valid =
        number != 0 && number > -(int64_t)RUNTIME_OBJECT_BIT && number < (int64_t)RUNTIME_OBJECT_BIT;
    if (is_valid && (number < 0 ? model_object(model, id) != NULL : id < model->heap.next_object)) {
        view->selected = id;
        if (!why_finish(session, view, error)) return false;
        if (model_object(model, id) || view->questions.story->chapters->len) return true;
        if (view->questions.story->has_gaps)
            return error_set(
                error, _("Object %u is among those that are summarised. Raise --max-objects to see it."), id);
        return error_set(error, _("Object %u was freed before this recording begins. Choose a later one."),
                         id);
    }
    g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT, number);
    g_autofree char *step = g_strdup_printf("%" G_GUINT64_FORMAT, model->step);
    if (number < 0)
        return error_set(error,
                         _("The JDK has no object %s of its own at step %s. Take a number that a reference "
                           "holds at that step."),
                         name, step);
    return error_set(
        error,
        _("No object %s has been allocated by step %s; the numbers go from 1 to %u there. Choose one "
          "of those, or a later point with --at."),
        name, step, model->heap.next_object - 1);
}
