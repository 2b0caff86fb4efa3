/* What threads do to each other: taking turns, locking, losing updates, and waiting for ever. */
#include "model/explain/draft.h"
#include "model/threads/locks.h"
#include "model/threads/sharing.h"

enum { MOST_NAMED_WAITS = 3 };

static void explain_stop_to_wait(Draft *draft, ThreadId id) {
    const ModelThread *stopped = model_thread(draft->model, id);
    g_autoptr(GPtrArray) deadlocks = model_deadlocks(draft->model);
    const GPtrArray *cycle = deadlock_of(deadlocks, stopped);
    if (cycle)
        draft_say(draft, "%s", draft_keep(draft, spell_deadlock(draft->model, cycle)));
    else if (stopped && stopped->awaited.kind != AWAITS_NOTHING)
        draft_say(draft, "%s", draft_keep(draft, spell_wait(draft->model, stopped)));
    else
        draft_say(draft, _("%s had to wait."), model_name_of_thread(draft->model, id));
    draft_say(draft, _("Now %s runs."), draft->thread->name);
}

void explain_handover(Draft *draft) {
    const Slice *last = &draft->model->schedule.handover;
    if (!last->thread || last->end != draft->model->step || last->thread == draft->thread->id) return;
    const char *stopped = model_name_of_thread(draft->model, last->thread), *running = draft->thread->name;
    if (last->start == last->end && last->reason != TURN_CHOSEN)
        draft_say(draft, _("%s has had a turn inside the JDK's code, without a step."), stopped);
    switch (last->reason) {
    case TURN_USED_UP:
        draft_say(draft, _("The time slice of %s is over, so %s runs."), stopped, running);
        break;
    case TURN_YIELDS: draft_say(draft, _("%s has yielded, so %s runs."), stopped, running); break;
    case TURN_THREAD_ENDED: draft_say(draft, _("%s has ended, so %s runs."), stopped, running); break;
    case TURN_CHOSEN:
        draft_say(draft, _("You have picked %s to run instead of %s."), running, stopped);
        break;
    case TURN_WAITS: explain_stop_to_wait(draft, last->thread); break;
    }
}

void explain_lost_update(Draft *draft) {
    const Sharing *sharing = draft->model->sharing;
    const Reading *stale = sharing_loss(sharing);
    if (!stale) return;
    const char *writer =
        model_name_of_thread(draft->model, sharing_find(sharing, sharing->next.place)->writer);
    draft_say(draft, _("That loses an update: %s read %s there, but %s has stored %s since."),
              draft->thread->name, draft_keep(draft, spell_value(stale->value)), writer,
              draft_keep(draft, spell_value(sharing->next.by.value)));
}

void explain_standstill(Draft *draft) {
    const Model *model = draft->model;
    g_autoptr(GPtrArray) deadlocks = model_deadlocks(model);
    if (deadlocks->len) {
        draft_say(draft, "%s", draft_keep(draft, spell_deadlock(model, deadlocks->pdata[0])));
        return;
    }
    draft_say(draft, _("Every thread waits, and none is left to wake it, so the program can never go on."));
    for (ThreadId id = 0, named = 0; id < model->threads->len && named < MOST_NAMED_WAITS; id++) {
        if (!model_thread_is_listed(model_thread(model, id))) continue;
        draft_say(draft, "%s", draft_keep(draft, spell_wait(model, model_thread(model, id))));
        named++;
    }
}

void explain_monitor(Draft *draft, const ModelObject *object) {
    const MonitorEvent *monitor = g_hash_table_lookup(draft->model->monitors, GUINT_TO_POINTER(object->id));
    const char *lock = draft_keep(draft, spell_lock(draft->model, object));
    bool is_owner = monitor && monitor->owner == draft->thread->id;
    if (draft->instruction.opcode == OP_monitorexit) {
        if (!is_owner)
            draft_throw(draft,
                        _("This thread does not hold the monitor of %s, so an "
                          "IllegalMonitorStateException is thrown."),
                        lock);
        else
            draft_say(draft,
                      monitor->entry_count > 1
                          ? _("Pops %s and leaves its monitor once. The thread has entered it more often, "
                              "and so keeps it.")
                          : _("Pops %s and unlocks its monitor, which another thread may now take."),
                      lock);
    } else if (!monitor) {
        draft_say(draft, _("Pops %s and locks its monitor, which is free."), lock);
    } else if (is_owner) {
        draft_say(draft, _("Pops %s and enters its monitor once more, since this thread holds it already."),
                  lock);
    } else {
        draft_say(draft, _("Pops %s to lock its monitor. But %s holds that, so %s is blocked."), lock,
                  model_name_of_thread(draft->model, monitor->owner), draft->thread->name);
    }
}

static bool has_waiter(const Model *model, ObjectId object) {
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        if (thread && thread->awaited.kind == AWAITS_NOTIFY && thread->awaited.object == object) return true;
    }
    return false;
}

static bool is_interrupted(const Draft *draft) {
    return model_field_value(model_object(draft->model, draft->thread->object), "interrupted").bits;
}

/* Why a call of wait() or sleep() throws at once, or NULL. */
static const char *describe_refusal_to_wait(const Draft *draft) {
    const ModelMethod *method = draft->frame->method;
    bool has_timeout = g_str_has_prefix(method->descriptor, "(J");
    if (has_timeout && value_integer(model_local(draft->frame, !(method->access & ACC_STATIC))) < 0)
        return _("It throws, since the time is negative.");
    return is_interrupted(draft) ? _("It throws, since this thread has been interrupted.") : NULL;
}

static const char *describe_sleep(const Draft *draft) {
    const char *refusal = describe_refusal_to_wait(draft);
    return refusal ? refusal : _("A thread keeps its locks while it sleeps.");
}

static const char *describe_start(const Draft *draft) {
    ObjectId object = value_object(model_local(draft->frame, 0));
    for (ThreadId id = 0; id < draft->model->threads->len; id++) {
        const ModelThread *thread = model_thread(draft->model, id);
        if (thread && thread->object == object)
            return _("It throws, since a thread can be started only once.");
    }
    return _("The new thread gets stacks of its own, and is ready for a turn.");
}

static const char *describe_monitor_call(const Draft *draft, const char *name) {
    bool waits = g_str_equal(name, "wait"), wakes_all = g_str_equal(name, "notifyAll");
    if (!waits && !wakes_all && !g_str_equal(name, "notify")) return NULL;
    ObjectId object = value_object(model_local(draft->frame, 0));
    const MonitorEvent *monitor = g_hash_table_lookup(draft->model->monitors, GUINT_TO_POINTER(object));
    if (!monitor || monitor->owner != draft->thread->id)
        return _("It throws, since this thread does not hold the monitor.");
    const char *refusal = waits ? describe_refusal_to_wait(draft) : NULL;
    if (refusal) return refusal;
    if (waits) return _("The thread gives up the monitor, and waits.");
    if (!has_waiter(draft->model, object)) return _("No thread is waiting, so it does nothing.");
    return wakes_all ? _("All waiting threads now queue to enter the monitor again.")
                     : _("One waiting thread now queues to enter the monitor again.");
}

void explain_thread_call(Draft *draft) {
    const ModelMethod *method = draft->frame->method;
    const char *sentence = NULL;
    if (g_str_equal(method->owner->name, "java.lang.Object"))
        sentence = describe_monitor_call(draft, method->name);
    else if (g_str_equal(method->owner->name, "java.lang.Thread") && g_str_equal(method->name, "start"))
        sentence = describe_start(draft);
    else if (g_str_equal(method->owner->name, "java.lang.Thread") && g_str_equal(method->name, "sleep"))
        sentence = describe_sleep(draft);
    if (sentence) draft_say(draft, "%s", sentence);
}
