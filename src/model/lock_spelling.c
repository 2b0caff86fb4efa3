#include "model/lock_spelling.h"

#include "model/library.h"
#include "model/spelling.h"

#include <glib/gi18n.h>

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
