/* Why a program goes wrong, or does not end. */
#include "debug/idle_threads.h"
#include "model/explain/draft.h"
#include "model/state/library.h"

enum { MAIN_THREAD = 1, MOST_NAMED_THREADS = 3, LONGEST_MESSAGE = 60 };

/* ---- Exceptions ---- */

/* With its message: #8 (IllegalStateException "too far"). */
static const char *name_exception(Draft *draft, const ModelObject *exception) {
    const ModelObject *text = model_follow(draft->model, exception, "detailMessage");
    g_autofree char *message = library_text(draft->model, text, LONGEST_MESSAGE + 1);
    if (!message || !*message) return draft_object(draft, exception->id);
    g_autofree char *quoted = spell_quoted(message, LONGEST_MESSAGE);
    return draft_keep(draft, g_strdup_printf("%s (%s %s)", draft_brief(draft, value_of_object(exception->id)),
                                             exception->class->short_name, quoted));
}

void explain_failure(Draft *draft) {
    const UnwindEvent *event = &draft->model->current.unwind;
    if (!throw_is_failure(event->kind)) return;
    const ModelObject *exception = model_object(draft->model, event->exception);
    const char *name = exception ? name_exception(draft, exception) : draft_object(draft, event->exception);
    g_string_truncate(draft->sentence, 0);
    if (event->kind == THROW_UNCAUGHT) {
        draft_badge(draft, _("uncaught"));
        draft_say(draft, _("%s is thrown here and nothing catches it in %s, so the thread dies."), name,
                  draft->thread->name);
    } else if (event->kind == THROW_LEAVES_TEST) {
        draft_badge(draft, _("uncaught"));
        draft_say(draft, _("%s is thrown here and the test does not catch it, so it goes to JUnit."), name);
    } else {
        draft_badge(draft, _("no memory"));
        draft_say(draft, _("%s is thrown here, though a handler is waiting for it."), name);
    }
    draft_say(draft, _("The frames and the heap are still as they were."));
    if (event->handler >= 0 && event->kind != THROW_OUT_OF_MEMORY)
        draft_say(draft, _("First it passes through the handler at pc %u, which throws it again."),
                  model_method_code(draft->frame->method)->handlers[event->handler].handler_pc);
}

/* ---- Threads that outlive main ---- */

/* A pool's state is in the top bits of `ctl`, and is negative while it is running. */
static Idleness owner_of(const Model *model, const ModelThread *thread) {
    const ModelObject *object = model_object(model, thread->object);
    if (!object) return IDLE_NOT;
    if (g_str_equal(object->class->name, "java.util.TimerThread"))
        return model_field_value(object, "newTasksMayBeScheduled").bits ? IDLE_IN_TIMER : IDLE_NOT;
    const ModelObject *holder = model_follow(model, object, "holder");
    const ModelObject *worker =
        holder ? model_follow(model, holder, "task") : model_follow(model, object, "target");
    if (!worker || !g_str_equal(worker->class->name, "java.util.concurrent.ThreadPoolExecutor$Worker"))
        return IDLE_NOT;
    const ModelObject *state = model_follow(model, model_follow(model, worker, "this$0"), "ctl");
    return value_int(model_field_value(state, "value")) < 0 ? IDLE_IN_POOL : IDLE_NOT;
}

static Idleness idleness_of(G_GNUC_UNUSED const Model *model, const ModelThread *thread) {
    Idleness idleness = IDLE_NOT;
    for (uint32_t i = thread->depth; i-- > 0 && !idleness && !thread->frames[i].method->owner->is_user;)
        idleness = idleness_in(thread->frames[i].method->owner->name, thread->frames[i].method->name);
    return idleness;
}

/* The threads other than main that keep the JVM alive. */
typedef struct {
    const char *names; /* of those that serve a pool or a timer; NULL if none does */
    bool has_pool, has_timer, has_other;
} Survivors;

static Survivors find_survivors(Draft *draft, Idleness (*judge)(const Model *, const ModelThread *)) {
    Survivors survivors = {0};
    g_autoptr(GString) names = g_string_new(NULL);
    for (ThreadId id = MAIN_THREAD + 1, count = 0; id < draft->model->threads->len; id++) {
        const ModelThread *thread = model_thread(draft->model, id);
        if (!model_thread_is_listed(thread) || thread->is_daemon) continue;
        Idleness idleness = judge(draft->model, thread);
        survivors.has_pool |= idleness == IDLE_IN_POOL;
        survivors.has_timer |= idleness == IDLE_IN_TIMER;
        survivors.has_other |= idleness == IDLE_NOT;
        if (idleness && count++ <= MOST_NAMED_THREADS)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   count > MOST_NAMED_THREADS ? "…" : thread->name);
    }
    if (names->len) survivors.names = draft_keep(draft, g_strdup(names->str));
    return survivors;
}

static void advise(Draft *draft, Survivors survivors) {
    if (survivors.has_pool)
        draft_say(draft, _("Call shutdown() on the pool after its last task is handed in."));
    if (survivors.has_timer) draft_say(draft, _("Call cancel() on the Timer once it is no longer needed."));
}

static bool has_main_ended(const Model *model) {
    return !model_thread_is_listed(model_thread(model, MAIN_THREAD));
}

bool explain_idle_threads(Draft *draft) {
    Survivors survivors = find_survivors(draft, idleness_of);
    if (!has_main_ended(draft->model) || !survivors.names || survivors.has_other) return false;
    draft_say(draft,
              _("main has ended, but the JVM cannot exit: threads that are no daemons wait for tasks for "
                "ever (%s)."),
              survivors.names);
    advise(draft, survivors);
    return true;
}

static bool is_last_step_of_main(const Draft *draft) {
    return draft->thread->id == MAIN_THREAD && draft->frame->depth == 0 &&
           opcode_is_return(draft->instruction.opcode) && g_str_equal(draft->frame->method->name, "main");
}

static bool is_first_step_of_task(const Draft *draft) {
    const ModelFrame *frame = draft->frame;
    if (frame->pc != 0 || !frame->method->owner->is_user) return false;
    for (uint32_t i = frame->depth; i-- > 0;)
        if (draft->thread->frames[i].method->owner->is_user) return false;
    return true;
}

void explain_survivors(Draft *draft) {
    bool is_running = draft->model->phase == MODEL_SKIPPING,
         is_ending = !is_running && is_last_step_of_main(draft);
    if (!is_ending && !(has_main_ended(draft->model) && (is_running || is_first_step_of_task(draft)))) return;
    Survivors survivors = find_survivors(draft, owner_of);
    if (!survivors.names) return;
    draft_say(
        draft,
        is_ending
            ? _("The JVM will not exit yet: threads that are no daemons stay for more tasks (%s).")
            : _("main has ended, but threads that are no daemons keep the JVM alive for more tasks (%s)."),
        survivors.names);
    advise(draft, survivors);
}
