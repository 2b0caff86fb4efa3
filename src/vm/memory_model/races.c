/* Finds data races (JLS 17.4.5): two accesses to a location, of which one writes and one is plain, where
 * neither happens before the other. That does not depend on what they have read, so it works in every model.
 */
#include "base/scramble.h"
#include "classfile/modified_utf8.h"
#include "vm/loading/mirror.h"
#include "vm/memory_model/state.h"

static void clear_race(void *item) {
    Race *race = item;
    g_free(race->class_name);
    g_free(race->field_name);
    g_free(race->thread_names[0]);
    g_free(race->thread_names[1]);
}

void races_init(MemoryState *state) {
    state->races = g_array_new(false, false, sizeof(Race));
    g_array_set_clear_func(state->races, clear_race);
    state->race_keys = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

const Race *memory_races(const Vm *vm, size_t *count) {
    const MemoryState *state = vm->memory.state;
    *count = state ? state->races->len : 0;
    return state ? (const Race *)state->races->data : NULL;
}

/* ---- Reporting ---- */

static const Field *field_at(const Class *class, uint32_t offset, bool is_static) {
    for (; class; class = is_static ? NULL : class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (field->offset == offset && is_static == ((field->access & ACC_STATIC) != 0)) return field;
    return NULL;
}

/* A map makes its views when they are first asked for. That is harmless, so sharing one only to read it is
 * right. */
static bool is_cached_view(const Field *field) {
    static const char *const names[] = {"keySet",
                                        "values",
                                        "entrySet",
                                        "navigableKeySet",
                                        "descendingMap",
                                        "entrySetView",
                                        "descendingMapView",
                                        "navigableKeySetView",
                                        NULL};
    return field->holder->is_trusted && g_strv_contains(names, field->name);
}

static uint64_t pc_key(const ActionSite *site) {
    return scramble((uint64_t)site->method << 32 | site->pc);
}

static uint64_t line_key(const Vm *vm, const ActionSite *site) {
    const Method *method = vm->metaspace.methods->pdata[site->method];
    int line = method ? code_line_at(method->member->code, site->pc) : -1;
    return line < 0 ? pc_key(site)
                    : scramble((uint64_t)method->holder->id << 32 | UINT32_C(1) << 16 | (uint32_t)line);
}

static char *name_of_thread(const Vm *vm, ThreadId id) {
    const MemoryThread *ended = vm->memory.state->threads->pdata[id];
    return ended->name ? g_strdup(ended->name) : thread_name(vm->scheduler.by_id->pdata[id]);
}

static bool is_new(GHashTable *keys, uint64_t key) {
    return !g_hash_table_contains(keys, &key) && g_hash_table_add(keys, g_memdup2(&key, sizeof key));
}

static void report(const Action *action, const Location *location, const PastAccess *past, bool writes) {
    Vm *vm = action->vm;
    MemoryState *state = vm->memory.state;
    const Class *class =
        location->is_static ? mirror_class(vm, action->object) : class_of(vm, action->object);
    uint64_t subject = (uint64_t) class->id << 32 | (class->element ? 0 : location->offset);
    if (state->races->len == MOST_RACES ||
        !is_new(state->race_keys, scramble(~subject) ^ (pc_key(&past->site) + pc_key(&action->site))))
        return;
    const Field *field = class->element ? NULL : field_at(class, location->offset, location->is_static);
    if (!class->element && (!field || is_cached_view(field))) return;
    if (field) class = field->holder;

    /* One call of the library may race on many of its fields, which is all one fault. */
    bool is_of_library =
        past->site.is_in_library && action->site.is_in_library && (!field || class->is_trusted);
    subject = is_of_library ? 0 : (uint64_t) class->id << 32 | (field ? field->offset : 0);
    if (!is_new(state->race_keys,
                scramble(subject) ^ (line_key(vm, &past->site) + line_key(vm, &action->site))))
        return;

    g_autofree char *class_name = class_java_name(class);
    Race race = {{location->object, location->offset,
                  field ? 0 : (location->offset - ARRAY_HEADER_SIZE) / class->element_size,
                  location->is_static, field && class->is_trusted, past->writes, writes, past->site,
                  action->site, location->is_final},
                 modified_utf8_to_utf8(class_name),
                 modified_utf8_to_utf8(field ? field->name : ""),
                 {name_of_thread(vm, past->site.thread), thread_name(action->thread)}};
    g_array_append_val(state->races, race);
    if (vm->tracer.is_on) describe_race(vm, &race);
}

/* ---- Checking ---- */

/* Whatever races with the earlier access, and comes later, races with the new one too. */
static bool stands_for(const PastAccess *new, const PastAccess *past) {
    return (new->writes || !past->writes) && (new->is_plain || !past->is_plain) &&
           new->author >= past->author;
}

void races_check(const Action *action, Location *location, bool writes, uint64_t seen) {
    PastAccess new = {action->epoch,  seen,   action->site,
                      action->author, writes, action->order == ORDER_PLAIN};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < location->access_count; i++) {
        const PastAccess *past = &location->accesses[i];
        location->is_shared |= past->site.thread != new.site.thread;
        if (clock_knows(action->self->clock, past->epoch)) {
            if (stands_for(&new, past)) continue;
        } else if ((writes || past->writes) && (new.is_plain || past->is_plain) &&
                   !clock_knows(action->guarantee, past->epoch) &&
                   (new.author != BY_JDK || past->author != BY_JDK)) {
            report(action, location, past, writes);
        }
        location->accesses[kept++] = *past;
    }
    if (kept == location->access_capacity) {
        location->access_capacity = 2 * kept + 1;
        location->accesses = g_renew(PastAccess, location->accesses, location->access_capacity);
    }
    location->accesses[kept] = new;
    location->access_count = kept + 1;
}
