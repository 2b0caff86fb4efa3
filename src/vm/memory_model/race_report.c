/* The data races of a run in words, for `jvmscope run`. */
#include "classfile/descriptor.h"
#include "classfile/modified_utf8.h"
#include "vm/memory_model/state.h"

enum { MOST_REPORTED = 20 };

/* As a stack trace has it. */
static char *place_of(const Vm *vm, const ActionSite *site) {
    const Method *method = vm->metaspace.methods->pdata[site->method];
    if (!method) return g_strdup(_("a method reference"));
    g_autofree char *class_name = class_java_name(method->holder);
    const char *file = method->file->source_file;
    int line = code_line_at(method->member->code, site->pc);
    g_autofree char *place = file && line >= 0
                                 ? g_strdup_printf("%s.%s(%s:%d)", class_name, method->name, file, line)
                                 : g_strdup_printf("%s.%s", class_name, method->name);
    return modified_utf8_to_utf8(place);
}

static void add_access(GString *text, const Vm *vm, const ActionSite *site, bool writes, const char *thread) {
    g_autofree char *place = place_of(vm, site);
    g_string_append(text, "  ");
    if (site->is_in_library)
        g_string_append_printf(
            text, writes ? _("\"%s\" writes it in a call at %s") : _("\"%s\" reads it in a call at %s"),
            thread, place);
    else
        g_string_append_printf(text, writes ? _("\"%s\" writes it at %s") : _("\"%s\" reads it at %s"),
                               thread, place);
    g_string_append_c(text, '\n');
}

static const char *remedy_for(const Vm *vm, const Race *race) {
    const RaceEvent *event = &race->event;
    if (event->is_final)
        return _("The field is final, but the object escapes before its constructor has ended.");
    const Method *writer = event->first_writes ? vm->metaspace.methods->pdata[event->first.method] : NULL;
    if (writer && method_is_constructor(writer) && !event->is_static && *race->field_name)
        return _("The object is not published safely. Hand it over through a volatile field or a lock, or "
                 "make the field final.");
    if (event->first.lock && event->second.lock)
        return _("They hold different locks. Have both hold the same one.");
    if (event->first.lock || event->second.lock)
        return _("Only one of them holds a lock. Have both hold the same one.");
    if (event->is_of_library ||
        (event->first.is_in_library && event->second.is_in_library && !*race->field_name))
        return _("The object is not thread-safe. Have both hold the same lock, or use a class of "
                 "java.util.concurrent.");
    return *race->field_name
               ? _("Have both hold the same lock, or make the field volatile. For ++, use an atomic class.")
               : _("Have both hold the same lock, or use an atomic array.");
}

static void add_race(GString *text, const Vm *vm, const Race *race) {
    g_autoptr(GString) class_name = g_string_new(NULL);
    descriptor_append_class(class_name, race->class_name, true);
    if (*race->field_name)
        g_string_append_printf(text, _("Data race on %s.%s:"), class_name->str, race->field_name);
    else
        g_string_append_printf(text, _("Data race on element %u of an array (%s):"), race->event.index,
                               class_name->str);
    g_string_append_c(text, '\n');
    add_access(text, vm, &race->event.first, race->event.first_writes, race->thread_names[0]);
    add_access(text, vm, &race->event.second, race->event.second_writes, race->thread_names[1]);
    g_string_append_printf(text, "  %s\n", remedy_for(vm, race));
}

char *memory_report_races(const Vm *vm) {
    GString *text = g_string_new(NULL);
    size_t count;
    const Race *races = memory_races(vm, &count);
    for (size_t i = 0; i < MIN(count, MOST_REPORTED); i++) add_race(text, vm, &races[i]);
    if (count == 0 && vm->options.seeks_races)
        g_string_append_printf(text, "%s\n", _("This run had no data race."));
    if (count > MOST_REPORTED) {
        g_string_append_printf(text, _("More data races: %zu. 'jvmscope state' lists them all."),
                               count - MOST_REPORTED);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
