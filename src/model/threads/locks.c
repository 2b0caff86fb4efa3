#include "model/threads/locks.h"

#include "model/heap/reachability.h"
#include "model/state/library.h"
#include "model/state/spelling.h"

#define SYNCHRONIZER "java.util.concurrent.locks.AbstractOwnableSynchronizer"

enum { WRITE_COUNT_MASK = 0xffff }; /* a ReentrantReadWriteLock counts its readers in the other half */

/* ---- Waiting ---- */

static const ModelThread *thread_of_object(const Model *model, const ModelObject *object) {
    /* A live Thread keeps the VM's number for it in this field. */
    const ModelThread *thread = model_thread(model, (ThreadId)model_field_value(object, "eetop").bits);
    if (thread && thread->object == object->id) return thread;
    for (ThreadId id = 0; object && id < model->threads->len; id++) {
        thread = model_thread(model, id);
        if (thread && thread->object == object->id) return thread;
    }
    return NULL;
}

static const ModelObject *owner_object(const Model *model, const ModelObject *synchronizer) {
    return model_follow(model, synchronizer, "exclusiveOwnerThread");
}

/* Latches, semaphores and the workers of a pool are built on the same synchronizer, but are no locks. */
static bool is_lock(const ModelClass *class) {
    return (class->is_user || g_str_has_prefix(class->name, "java.util.concurrent.locks.")) &&
           model_class_extends(class, SYNCHRONIZER);
}

static Wait wait_in_park(const Model *model, const ModelObject *blocker) {
    if (blocker && is_lock(blocker->class))
        return (Wait){WAIT_LOCK, blocker, thread_of_object(model, owner_object(model, blocker))};
    if (blocker && g_str_has_suffix(blocker->class->name, "Synchronizer$ConditionObject"))
        return (Wait){WAIT_SIGNAL, model_follow(model, blocker, "this$0"), NULL};
    return (Wait){WAIT_PARK, blocker, NULL};
}

/* Thread.join is a wait() on the Thread, which the JVM notifies as the thread ends. */
static Wait wait_for_notify(const Model *model, const ModelThread *thread, const ModelObject *object) {
    const ModelFrame *frame = model_top_frame(thread);
    while (frame > thread->frames && g_str_equal(frame->method->owner->name, "java.lang.Object")) frame--;
    bool joins = frame && g_str_equal(frame->method->name, "join") &&
                 g_str_equal(frame->method->owner->name, "java.lang.Thread");
    const ModelThread *joined = joins ? thread_of_object(model, object) : NULL;
    return (Wait){joined ? WAIT_JOIN : WAIT_NOTIFY, object, joined};
}

Wait model_wait_of(const Model *model, const ModelThread *thread) {
    const ModelObject *object = model_object(model, thread->awaited.object);
    const MonitorEvent *monitor =
        g_hash_table_lookup(model->monitors, GUINT_TO_POINTER(thread->awaited.object));
    switch (thread->awaited.kind) {
    case AWAITS_MONITOR:
        return (Wait){WAIT_MONITOR, object, model_thread(model, monitor ? monitor->owner : 0)};
    case AWAITS_NOTIFY: return wait_for_notify(model, thread, object);
    case AWAITS_UNPARK: return wait_in_park(model, object);
    case AWAITS_CLASS: return (Wait){WAIT_CLASS, object, model_thread(model, thread->awaited.initializer)};
    case AWAITS_TIME: return (Wait){.kind = WAIT_SLEEP};
    case AWAITS_INPUT: return (Wait){.kind = WAIT_INPUT};
    case AWAITS_RESUME: return (Wait){.kind = WAIT_RESUME};
    case AWAITS_COLLECTION: return (Wait){.kind = WAIT_COLLECTION};
    default: return (Wait){.kind = WAIT_NONE};
    }
}

/* ---- Locks ---- */

/* A lock's constructor makes its synchronizer first of all, so that has the next number. */
const ModelObject *model_lock_facade(const Model *model, const ModelObject *object) {
    const ModelObject *before = model_object(model, object->id - 1);
    return model_follow(model, before, "sync") == object ? before : object;
}

static void lock_free(void *item) {
    Lock *lock = item;
    g_ptr_array_unref(lock->entering);
    g_ptr_array_unref(lock->waiting);
    g_free(lock);
}

typedef struct {
    const Model *model;
    GPtrArray *locks;
    GHashTable *by_object[2];       /* the synchronizers, and the monitors */
    const ModelClass *no_locks[64]; /* remembered by their ids */
} Survey;

static Lock *lock_for(Survey *survey, const ModelObject *object, bool is_monitor) {
    const Model *model = survey->model;
    Lock *lock = g_hash_table_lookup(survey->by_object[is_monitor], object);
    if (lock) return lock;
    lock = g_new(Lock, 1);
    *lock = (Lock){object, is_monitor, .entering = g_ptr_array_new(), .waiting = g_ptr_array_new()};
    const MonitorEvent *monitor = g_hash_table_lookup(model->monitors, GUINT_TO_POINTER(object->id));
    if (is_monitor && monitor) {
        lock->owner = model_thread(model, monitor->owner);
        lock->entry_count = monitor->entry_count;
    } else if (!is_monitor && owner_object(model, object)) {
        lock->owner = thread_of_object(model, owner_object(model, object));
        lock->entry_count = MAX(1, (uint32_t)model_field_value(object, "state").bits & WRITE_COUNT_MASK);
    }
    g_hash_table_insert(survey->by_object[is_monitor], (void *)object, lock);
    g_ptr_array_add(survey->locks, lock);
    return lock;
}

static void survey_monitor(G_GNUC_UNUSED void *key, void *item, void *context) {
    const MonitorEvent *monitor = item;
    Survey *survey = context;
    const ModelObject *object = model_object(survey->model, monitor->object);
    if (object && model_thread_is_listed(model_thread(survey->model, monitor->owner)))
        lock_for(survey, object, true);
}

static void survey_waiter(Survey *survey, const ModelThread *thread) {
    Wait wait = model_wait_of(survey->model, thread);
    bool is_monitor = wait.kind == WAIT_MONITOR || wait.kind == WAIT_NOTIFY || wait.kind == WAIT_JOIN;
    if (!wait.object || (!is_monitor && wait.kind != WAIT_LOCK && wait.kind != WAIT_SIGNAL)) return;
    Lock *lock = lock_for(survey, wait.object, is_monitor);
    bool enters = wait.kind == WAIT_MONITOR || wait.kind == WAIT_LOCK;
    g_ptr_array_add(enters ? lock->entering : lock->waiting, (void *)thread);
}

static void survey_held(Survey *survey, const GPtrArray *objects) {
    const Model *model = survey->model;
    for (uint32_t i = 0; i < objects->len; i++) {
        const ModelObject *object = objects_read(objects, i);
        const ModelClass **no_lock = &survey->no_locks[object->class->id % G_N_ELEMENTS(survey->no_locks)];
        if (object->class == *no_lock || object->is_freed || object_id_is_runtime(object->id)) continue;
        if (!is_lock(object->class)) {
            *no_lock = object->class;
            continue;
        }
        const ModelThread *owner = thread_of_object(model, owner_object(model, object));
        if (owner && owner->state != THREAD_TERMINATED) lock_for(survey, object, false);
    }
}

/* A synchronizer refers to the Thread that holds it. But marking the heap only for that would take longer
 * than looking through it. */
static void survey_holders(Survey *survey) {
    const Model *model = survey->model;
    if (model_is_marking(model)) return;
    for (SpaceId space = 0; !model_is_marked(model) && space < SPACE_RUNTIME; space++)
        survey_held(survey, model->heap.spaces[space].objects);
    for (ThreadId id = 0; model_is_marked(model) && id < model->threads->len; id++) {
        const ModelObject *holder =
            model_thread(model, id) ? model_object(model, model_thread(model, id)->object) : NULL;
        g_autoptr(GPtrArray) referrers = holder ? model_referrers(model, holder) : NULL;
        if (referrers) survey_held(survey, referrers);
    }
}

static int compare_locks(const void *left, const void *right) {
    const Lock *a = *(Lock *const *)left, *b = *(Lock *const *)right;
    if (a->object == b->object) return a->is_monitor - b->is_monitor;
    return a->object->id < b->object->id ? -1 : 1;
}

GPtrArray *model_locks(const Model *model) {
    g_autoptr(GHashTable) synchronizers = g_hash_table_new(NULL, NULL),
                          monitors = g_hash_table_new(NULL, NULL);
    Survey survey = {model, g_ptr_array_new_with_free_func(lock_free),
                     .by_object = {synchronizers, monitors}};
    g_hash_table_foreach(model->monitors, survey_monitor, &survey);
    for (ThreadId id = 0; id < model->threads->len; id++)
        if (model_thread_is_listed(model_thread(model, id))) survey_waiter(&survey, model_thread(model, id));
    survey_holders(&survey);
    g_ptr_array_sort(survey.locks, compare_locks);
    return survey.locks;
}

/* ---- Deadlocks ---- */

/* NULL if time, or any of several threads, can end the wait. */
static const ModelThread *awaited_thread(const Model *model, const ModelThread *thread) {
    return thread->state == THREAD_TIMED_WAITING ? NULL : model_wait_of(model, thread).holder;
}

static GPtrArray *cycle_from(const Model *model, const ModelThread *first) {
    GPtrArray *cycle = g_ptr_array_new();
    for (const ModelThread *thread = first; !cycle->len || thread != first;
         thread = awaited_thread(model, thread))
        g_ptr_array_add(cycle, (void *)thread);
    return cycle;
}

/* Each thread waits for one other at most. So a walk from any thread either ends, or meets an earlier walk,
 * or meets itself: and that is a cycle. */
GPtrArray *model_deadlocks(const Model *model) {
    GPtrArray *deadlocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree ThreadId *walk_of = g_new0(ThreadId, model->threads->len + 1);
    for (ThreadId start = 1; start < model->threads->len; start++) {
        const ModelThread *thread = model_thread(model, start);
        for (; thread && !walk_of[thread->id]; thread = awaited_thread(model, thread))
            walk_of[thread->id] = start;
        if (thread && walk_of[thread->id] == start) g_ptr_array_add(deadlocks, cycle_from(model, thread));
    }
    return deadlocks;
}

const GPtrArray *deadlock_of(const GPtrArray *deadlocks, const ModelThread *thread) {
    for (uint32_t i = 0; i < deadlocks->len; i++)
        if (g_ptr_array_find(deadlocks->pdata[i], thread, NULL)) return deadlocks->pdata[i];
    return NULL;
}

/* ---- In words ---- */

enum { MOST_SPELLED_WAITS = 3, LONGEST_NAME = 40 };

static const char *static_holding(const Model *model, ObjectId id) {
    for (ClassId class_id = 0; class_id < model->metaspace.classes->len; class_id++) {
        const ModelClass *class = model_class(model, class_id);
        for (uint32_t i = 0; class && class->is_user && i < class->statics->len; i++) {
            const ModelField *field = class->statics->pdata[i];
            if (value_object(model_static(model, field)) == id) return field->name;
        }
    }
    return NULL;
}

char *spell_lock(const Model *model, const ModelObject *object) {
    if (!object) return g_strdup("");
    const ModelClass *mirrored = model_mirrored_class(model, object);
    if (mirrored) return g_strdup_printf("%s.class", mirrored->short_name);
    object = model_lock_facade(model, object);
    const char *name = static_holding(model, object->id);
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object);
    if (!name && model_class_extends(object->class, "java.lang.Thread")) {
        g_autofree char *given = library_text(model, model_follow(model, object, "name"), LONGEST_NAME);
        if (given && *given) return g_strdup_printf("%s (%s %s)", id, type, given);
    }
    return g_strdup_printf("%s (%s)", name ? name : id, name ? id : type);
}

static char *spell_wait_for_lock(const char *name, Wait wait, const char *lock) {
    bool is_monitor = wait.kind == WAIT_MONITOR;
    if (!wait.holder)
        return g_strdup_printf(
            is_monitor ? _("%s waits for the monitor of %s.") : _("%s waits for the lock %s."), name, lock);
    if (wait.holder->state == THREAD_TERMINATED)
        return g_strdup_printf(_("%s waits for the lock %s, which %s has never unlocked."), name, lock,
                               wait.holder->name);
    return g_strdup_printf(is_monitor ? _("%s waits for the monitor of %s, which %s holds.")
                                      : _("%s waits for the lock %s, which %s holds."),
                           name, lock, wait.holder->name);
}

char *spell_wait(const Model *model, const ModelThread *thread) {
    Wait wait = model_wait_of(model, thread);
    const char *name = thread->name;
    g_autofree char *what = spell_lock(model, wait.object);
    switch (wait.kind) {
    case WAIT_MONITOR:
    case WAIT_LOCK: return spell_wait_for_lock(name, wait, what);
    case WAIT_NOTIFY: return g_strdup_printf(_("%s waits for a notify() on %s."), name, what);
    case WAIT_JOIN: return g_strdup_printf(_("%s waits in join() for %s to end."), name, wait.holder->name);
    case WAIT_SIGNAL: return g_strdup_printf(_("%s waits for a signal() on a condition of %s."), name, what);
    case WAIT_PARK:
        return wait.object ? g_strdup_printf(_("%s is parked on %s."), name, what)
                           : g_strdup_printf(_("%s is parked."), name);
    case WAIT_SLEEP: return g_strdup_printf(_("%s sleeps."), name);
    case WAIT_INPUT: return g_strdup_printf(_("%s waits for input."), name);
    case WAIT_RESUME: return g_strdup_printf(_("%s is suspended until a resume()."), name);
    case WAIT_CLASS:
        return g_strdup_printf(_("%s waits for %s, which %s is initializing."), name, what,
                               wait.holder ? wait.holder->name : _("another thread"));
    default: return g_strdup_printf(_("%s waits for the collector to find references to queue."), name);
    }
}

char *spell_deadlock(const Model *model, const GPtrArray *cycle) {
    GString *text = g_string_new(_("Deadlock."));
    uint32_t spelled = cycle->len <= MOST_SPELLED_WAITS ? cycle->len : MOST_SPELLED_WAITS - 1;
    for (uint32_t i = 0; i < spelled; i++) {
        g_autofree char *wait = spell_wait(model, cycle->pdata[i]);
        spell_sentence(text, wait);
    }
    g_autofree char *rest =
        g_strdup_printf(_("So it goes on round a cycle of %u threads, and none can go on."), cycle->len);
    spell_sentence(text, spelled < cycle->len ? rest
                         : cycle->len == 1    ? _("It waits for itself.")
                         : cycle->len == 2    ? _("Neither can go on.")
                                              : _("None of them can go on."));
    return g_string_free(text, false);
}
