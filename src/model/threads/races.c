#include "model/threads/races.h"

#include "classfile/bytecode.h"
#include "model/state/spelling.h"

/* ---- Counting them ---- */

static bool is_same_line(const Model *model, const ActionSite *site, const ActionSite *other) {
    return site->method == other->method && site_line(model, site) == site_line(model, other);
}

static bool is_same_name(const Model *model, const ModelRace *race, const ModelRace *other, RaceName name) {
    return g_str_equal(memory_race_name(&model->memory, race, name),
                       memory_race_name(&model->memory, other, name));
}

static bool is_same_race(const Model *model, const ModelRace *race, const ModelRace *other) {
    const RaceEvent *one = &race->event, *two = &other->event;
    bool is_same_subject =
        (one->is_of_library && two->is_of_library) ||
        (is_same_name(model, race, other, RACE_FIELD) && is_same_name(model, race, other, RACE_CLASS));
    return is_same_subject && ((is_same_line(model, &one->first, &two->first) &&
                                is_same_line(model, &one->second, &two->second)) ||
                               (is_same_line(model, &one->first, &two->second) &&
                                is_same_line(model, &one->second, &two->first)));
}

GPtrArray *model_distinct_races(const Model *model) {
    GPtrArray *distinct = g_ptr_array_new();
    for (uint32_t i = 0; i < model->memory.races->len; i++) {
        const ModelRace *race = memory_race(&model->memory, i);
        bool is_new = true;
        for (uint32_t j = 0; j < distinct->len && is_new; j++)
            is_new = !is_same_race(model, race, distinct->pdata[j]);
        if (is_new) g_ptr_array_add(distinct, (void *)race);
    }
    return distinct;
}

const ModelRace *model_race_since(const Model *model, uint64_t step) {
    const ModelMemory *memory = &model->memory;
    if (!memory->races->len || memory_race(memory, memory->races->len - 1)->event.second.step < step)
        return NULL;
    g_autoptr(GPtrArray) races = model_distinct_races(model);
    for (uint32_t i = 0; i < races->len; i++)
        if (((const ModelRace *)races->pdata[i])->event.second.step >= step) return races->pdata[i];
    return NULL;
}

/* ---- In words ---- */

/* The class that the program knows: ArrayList and not AbstractList, HashMap and not its Node. */
static char *spell_library_class(const Model *model, const ModelRace *race) {
    const ModelObject *object = race->event.is_static ? NULL : model_object(model, race->event.object);
    char *name = object ? g_strdup(object->class->short_name)
                        : model_short_name(memory_race_name(&model->memory, race, RACE_CLASS));
    if (*name != '$') name[strcspn(name, "$")] = '\0';
    return name;
}

char *spell_race_subject(const Model *model, const ModelRace *race) {
    const char *field = memory_race_name(&model->memory, race, RACE_FIELD);
    if (race->event.is_of_library) return spell_library_class(model, race);
    if (*field) return g_strdup(field);
    g_autofree char *array = spell_holder(model, race->event.object);
    return g_strdup_printf("%s[%u]", array, race->event.index);
}

static char *spell_racing_access(const Model *model, const char *thread, const ActionSite *site,
                                 bool writes) {
    int line = site_line(model, site);
    if (line < 0) return g_strdup_printf(writes ? _("%s's write") : _("%s's read"), thread);
    return g_strdup_printf(writes ? _("%s's write at line %d") : _("%s's read at line %d"), thread, line);
}

char *spell_race(const Model *model, const ModelRace *race) {
    const RaceEvent *event = &race->event;
    g_autofree char *subject = spell_race_subject(model, race);
    g_autofree char *first = spell_racing_access(
        model, memory_race_name(&model->memory, race, RACE_FIRST_THREAD), &event->first, event->first_writes);
    g_autofree char *second =
        spell_racing_access(model, memory_race_name(&model->memory, race, RACE_SECOND_THREAD), &event->second,
                            event->second_writes);
    return g_strdup_printf(_("A data race on %s: nothing orders %s and %s."), subject, first, second);
}

/* ---- Remedies ---- */

static const struct {
    const char *unsafe, *safe;
} replacements[] = {
    {"ArrayList", "Collections.synchronizedList"},
    {"LinkedList", "ConcurrentLinkedDeque"},
    {"ArrayDeque", "ConcurrentLinkedDeque"},
    {"PriorityQueue", "PriorityBlockingQueue"},
    {"HashMap", "ConcurrentHashMap"},
    {"LinkedHashMap", "Collections.synchronizedMap"},
    {"TreeMap", "ConcurrentSkipListMap"},
    {"StringBuilder", "StringBuffer"},
    {"SimpleDateFormat", "DateTimeFormatter"},
};

static char *remedy_for_library(const Model *model, const ModelRace *race) {
    g_autofree char *class = spell_library_class(model, race);
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++)
        if (g_str_equal(class, replacements[i].unsafe))
            return g_strdup_printf(_("%s is not thread-safe. Hold one lock around both calls, or use %s."),
                                   class, replacements[i].safe);
    return g_strdup(
        _("The object is not thread-safe, or is not safely published. Hold one lock around both calls."));
}

/* Whether the line at the site both reads and writes the field that it names, as count++ does. */
static bool is_read_and_written(const Model *model, const ActionSite *site) {
    const ModelMethod *method = site_method(model, site);
    const Code *code = method ? model_method_code(method) : NULL;
    Bytecode own, other;
    if (!code || !bytecode_read(code, site->pc, &own)) return false;
    int line = code_line_at(code, site->pc);
    for (uint32_t pc = 0; pc < code->bytes.size && bytecode_read(code, pc, &other); pc += other.length)
        if (other.opcode >= OP_getstatic && other.opcode <= OP_putfield && other.opcode != own.opcode &&
            other.index == own.index && code_line_at(code, pc) == line)
            return true;
    return false;
}

static bool is_in_constructor(const Model *model, const ActionSite *site) {
    const ModelMethod *method = site_method(model, site);
    return method && g_str_equal(method->name, "<init>");
}

static char *remedy_for_locks(const Model *model, const ModelRace *race, bool may_be_volatile) {
    const RaceEvent *event = &race->event;
    g_autofree char *first = spell_holder(model, event->first.lock),
                    *second = spell_holder(model, event->second.lock);
    if (event->first.lock && event->second.lock)
        return g_strdup_printf(_("They hold different locks, %s and %s. Hold the same one around both."),
                               first, second);
    const char *holder =
        memory_race_name(&model->memory, race, event->first.lock ? RACE_FIRST_THREAD : RACE_SECOND_THREAD);
    return g_strdup_printf(
        may_be_volatile ? _("Only %s holds the lock %s. Hold it around both, or make the field volatile.")
                        : _("Only %s holds the lock %s. Hold it around both."),
        holder, event->first.lock ? first : second);
}

char *spell_race_remedy(const Model *model, const ModelRace *race) {
    const RaceEvent *event = &race->event;
    const char *field = memory_race_name(&model->memory, race, RACE_FIELD);
    bool is_compound =
        is_read_and_written(model, &event->first) && is_read_and_written(model, &event->second);
    if (*field && !event->is_static && event->first_writes && is_in_constructor(model, &event->first))
        return g_strdup(event->is_of_library || event->second_writes
                            ? _("Publish the object through a volatile field, or under a lock.")
                            : _("Publish the object through a volatile field or under a lock, or make this "
                                "field final."));
    if (event->first.lock != event->second.lock)
        return remedy_for_locks(model, race, *field && !event->is_of_library && !is_compound);
    if (event->is_of_library) return remedy_for_library(model, race);
    if (!*field)
        return g_strdup(
            _("An element cannot be volatile. Hold one lock around both, or use an atomic array."));
    if (is_compound)
        return g_strdup(
            _("Hold one lock around both, or use an atomic. Even a volatile field would lose updates."));
    return g_strdup_printf(
        _("Make %s volatile, or order them by another edge, such as one lock around both."), field);
}
