/* A question about an exception on its way. */
#include "lessons/exercises/exercise.h"

#include "model/code/listing.h"
#include "model/state/spelling.h"

enum { MOST_FRAMES = 6, STEPS_IN_SIGHT = 8 };

static bool pose_catch(Exercise *exercise, const RunState *now) {
    if (!now->source || !model_is_at(now->model, EVENT_UNWIND) || exercise->depth >= MOST_FRAMES)
        return false;
    const ModelObject *exception = model_object(now->model, now->model->current.unwind.exception);
    if (!exception) return false;
    const ModelThread *thread = model_current_thread(now->model);
    for (uint32_t depth = thread->depth; depth-- > 0;) {
        g_autofree char *name = spell_method(thread->frames[depth].method);
        bool is_offered = exercise->choices && g_strv_contains((const char *const *)exercise->choices, name);
        if (thread->frames[depth].is_stepped && !is_offered) text_list_add(&exercise->choices, "%s", name);
    }
    text_list_add(&exercise->choices, "%s", _("none of them"));
    exercise->question = g_strdup_printf(_("`%s` is being thrown in line %d. Which method catches it?"),
                                         exception->class->short_name, exercise->line);
    exercise->rings[0] = g_strdup_printf("line %d", MAX(exercise->line, 0));
    return true;
}

/* Whether the frame has come to a `catch`. The handlers of `finally` and of resources only throw it again. */
static bool is_at_catch(const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        if (code->handlers[i].handler_pc != frame->pc || !code->handlers[i].catch_type) continue;
        g_autofree char *type = listing_catch_type(frame->method->owner->file, &code->handlers[i]);
        return !g_str_has_suffix(type, "Throwable");
    }
    return false;
}

static ExerciseState follow_catch(Exercise *exercise, const RunState *now) {
    const Model *model = now->model;
    if (model->current.step.thread != exercise->thread) return EXERCISE_DROPPED;
    if (model_is_at(model, EVENT_UNWIND) || model_is_at(model, EVENT_CLASS_STAGE)) return EXERCISE_OPEN;
    if (!now->frame || now->frame->depth > exercise->depth || !is_at_catch(now->frame))
        return EXERCISE_DROPPED;
    g_autofree char *name = spell_method(now->frame->method);
    text_list_add(&exercise->answers, "%s", name);
    text_list_add(&exercise->explanation,
                  _("The frames are searched from the top, and each that has no handler for it is popped. "
                    "The first `catch` that fits is in line %d."),
                  model_frame_line(now->frame));
    exercise->rings[1] = g_strdup("frame 0");
    exercise->in_sight_until = model->step + STEPS_IN_SIGHT;
    return EXERCISE_ANSWERED;
}

const ExerciseKind catch_exercise = {"catch",
                                     REPLY_ONE,
                                     pose_catch,
                                     follow_catch,
                                     40,
                                     .view = VIEW_OVERVIEW,
                                     .panels = {{"source"}, {"thread"}}};
