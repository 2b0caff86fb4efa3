/* Picks the writer in explain/ for the current step, and speaks itself for the times between steps. */
#include "model/explain/explanation.h"

#include "model/explain/draft.h"

static void explain_step(Draft *draft) {
    explain_handover(draft);
    explain_birth_in_old(draft);
    switch (draft->model->current.type) {
    case EVENT_INSTRUCTION:
        explain_instruction(draft);
        explain_origin(draft);
        explain_lost_update(draft);
        explain_shared_access(draft);
        explain_barrier(draft);
        explain_survivors(draft);
        break;
    case EVENT_CALL:
        explain_library_call(draft);
        explain_thread_call(draft);
        break;
    case EVENT_READ: explain_read(draft); break;
    case EVENT_CLASS_STAGE: explain_class_stage(draft); break;
    case EVENT_UNWIND:
        explain_unwind(draft);
        explain_failure(draft);
        break;
    case EVENT_COMPILE: explain_compilation(draft); break;
    case EVENT_DEOPTIMISE: explain_deoptimisation(draft); break;
    default: explain_collection(draft);
    }
    explain_race(draft);
}

static const char *step_count(Draft *draft) {
    return draft_keep(draft, g_strdup_printf("%" PRIu64, draft->model->step));
}

static void explain_end(Draft *draft) {
    const EndEvent *end = &draft->model->end;
    draft->out->caption = _("end of the run");
    draft_badge(draft, "%s", end->reason == END_FAILED ? _("error") : _("end"));
    switch (end->reason) {
    case END_FINISHED:
        draft_say(draft,
                  end->exit_status
                      ? _("An uncaught exception has ended main, so the JVM exits with status %d.")
                      : _("Every thread that is not a daemon has ended, so the JVM exits with status %d."),
                  end->exit_status);
        break;
    case END_EXITED:
        draft_say(draft, _("The JVM has been told to exit with status %d."), end->exit_status);
        break;
    case END_STEP_LIMIT:
        draft_say(draft, _("The run stops at step %s, which is the limit set by --max-steps."),
                  step_count(draft));
        break;
    case END_RECORDED:
        draft_say(draft, _("The recording ends at step %s, though the program went on."), step_count(draft));
        break;
    case END_CUT_OFF:
        draft_say(draft, _("The recording is cut off at step %s: the rest of its file is missing."),
                  step_count(draft));
        break;
    case END_DEADLOCK:
        if (!explain_idle_threads(draft)) explain_standstill(draft);
        break;
    case END_OBJECT_LOST: explain_lost_object(draft); break;
    case END_FAILED: draft_say(draft, _("The program could not be started.")); break;
    }
}

static void explain_between_steps(Draft *draft, const char *badge, const char *sentence) {
    draft->out->caption = "";
    draft_badge(draft, "%s", badge);
    draft_say(draft, "%s", sentence);
}

static void explain_phase(Draft *draft) {
    switch (draft->model->phase) {
    case MODEL_AT_STEP: explain_step(draft); break;
    case MODEL_ENDED: explain_end(draft); break;
    case MODEL_STARTING:
        explain_between_steps(draft, _("start"),
                              _("The program is being prepared, and the JVM is starting."));
        break;
    case MODEL_AWAITING_INPUT:
        explain_between_steps(draft, _("input"),
                              _("The program waits for input: type a line into the console."));
        break;
    case MODEL_SKIPPING:
        explain_between_steps(draft, _("running"),
                              _("The program runs at full speed. The picture follows when it stops."));
        explain_survivors(draft);
        break;
    case MODEL_IN_STEP:
    case MODEL_KEYFRAME:
        explain_between_steps(draft, _("running"), _("The JVM is on its way to the next step."));
        break;
    }
}

Explanation *explanation_new(const Model *model) {
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){.jump = -1,
                                 .touched = g_array_new(false, false, sizeof(Location)),
                                 .transfers = g_array_new(false, false, sizeof(Transfer))};
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    const ModelThread *thread = model_current_thread(model);
    Draft draft = {.model = model,
                   .out = explanation,
                   .sentence = g_string_new(NULL),
                   .texts = texts,
                   .thread = thread,
                   .frame = thread ? model_top_frame(thread) : NULL};
    explain_phase(&draft);
    explanation->sentence = g_string_free(draft.sentence, false);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    g_free(explanation->badge);
    g_free(explanation->sentence);
    g_free(explanation->formula);
    g_array_unref(explanation->touched);
    g_array_unref(explanation->transfers);
    g_free(explanation);
}

bool explanation_touches(const Explanation *explanation, Location place) {
    for (uint32_t i = 0; i < explanation->touched->len; i++) {
        if (memcmp(&g_array_index(explanation->touched, Location, i), &place, sizeof place) == 0) return true;
    }
    return false;
}
