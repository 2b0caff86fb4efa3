#include "vm/schedule/schedule.h"

enum { MOST_THREADS = 1000000 };

static bool read_number(const char **at, uint32_t *number) {
    if (!g_ascii_isdigit(**at)) return false;
    uint64_t value = g_ascii_strtoull(*at, (char **)at, 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

static bool skip(const char **at, char expected) {
    bool is_there = **at == expected;
    *at += is_there;
    return is_there;
}

static bool read_decision(const char **at, Decision *decision) {
    if (!read_number(at, &decision->thread) || decision->thread >= MOST_THREADS || !skip(at, '.') ||
        !read_number(at, &decision->at.point) ||
        (skip(at, '.') && !read_number(at, &decision->at.library_point)))
        return false;
    decision->is_choice = skip(at, '=');
    return (decision->is_choice || skip(at, '-')) && read_number(at, &decision->value);
}

static bool read_decisions(const char *at, GArray *decisions) {
    for (char separator = ':'; skip(&at, separator); separator = ',') {
        Decision decision = {0};
        if (!read_decision(&at, &decision)) return false;
        g_array_append_val(decisions, decision);
    }
    return !*at;
}

GArray *schedule_parse(const char *text, MemoryModelId *memory_model, Error *error) {
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(Decision));
    for (*memory_model = 0; *memory_model < MEMORY_MODEL_COUNT; ++*memory_model)
        if (schedule_is_for(text, *memory_model) &&
            read_decisions(text + strlen(memory_model_name(*memory_model)), decisions))
            return g_steal_pointer(&decisions);
    error_set_usage(error,
                    _("'%s' is not a schedule. Copy one from 'jvmscope outcomes', such as sequential:1.2-2."),
                    text);
    return NULL;
}

bool schedule_is_for(const char *text, MemoryModelId memory_model) {
    return text && g_str_has_prefix(text, memory_model_name(memory_model));
}

char *schedule_text(MemoryModelId memory_model, const GArray *decisions) {
    GString *text = g_string_new(memory_model_name(memory_model));
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        g_string_append_printf(text, "%c%u.%u", i ? ',' : ':', decision->thread, decision->at.point);
        if (decision->at.library_point) g_string_append_printf(text, ".%u", decision->at.library_point);
        g_string_append_printf(text, "%c%u", decision->is_choice ? '=' : '-', decision->value);
    }
    return g_string_free(text, false);
}
