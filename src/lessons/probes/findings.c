#include "lessons/probes/probes.h"

enum { MOST_LISTED = 8 };

Finding found_text(char *text) {
    return (Finding){.text = text};
}

Finding found_term(const char *term) {
    return (Finding){.text = g_strdup(term), .is_term = true};
}

Finding found_number(int64_t number) {
    return (Finding){.text = g_strdup_printf("%" PRId64, number), .is_number = true, .number = number};
}

Finding found_size(uint64_t bytes) {
    return (Finding){.text = spell_size(bytes), .is_number = true, .is_size = true, .number = (int64_t)bytes};
}

Finding found_list(GPtrArray *items, const char *term_for_none) {
    g_autoptr(GPtrArray) owned = items;
    if (items->len == 0) return found_term(term_for_none);
    GString *text = g_string_new(items->pdata[0]);
    for (size_t i = 1; i < MIN(items->len, MOST_LISTED); i++)
        g_string_append_printf(text, ", %s", (char *)items->pdata[i]);
    if (items->len > MOST_LISTED) g_string_append(text, ", …");
    return found_text(g_string_free(text, false));
}

char *name_object(const ModelObject *object) {
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object);
    return g_strjoin(" ", id, type, NULL);
}

Finding found_space(const Model *model, SpaceId space) {
    const HeapShape *shape = &model->heap.shape;
    return found_term(space < shape->space_count ? g_intern_string(shape->spaces[space].name)
                                                 : N_("the runtime region"));
}
