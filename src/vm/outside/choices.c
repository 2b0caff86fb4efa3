#include "vm/outside/choices.h"

void choices_init(Choices *choices) {
    *choices = (Choices){.list = g_array_new(false, false, sizeof(Choice))};
    g_mutex_init(&choices->lock);
}

void choices_clear(Choices *choices) {
    g_array_unref(choices->list);
    g_mutex_clear(&choices->lock);
}

static Choice choice_at(const Choices *choices, uint32_t index) {
    return g_array_index(choices->list, Choice, index);
}

void choices_add(Choices *choices, Choice choice) {
    g_mutex_lock(&choices->lock);
    guint kept = choices->list->len;
    while (kept > 0 && choice_at(choices, kept - 1).step > choice.step) kept--;
    g_array_append_val(g_array_set_size(choices->list, kept), choice);
    choices->has_any = true;
    g_mutex_unlock(&choices->lock);
}

Choice choices_next(Choices *choices, uint32_t *index, uint64_t step) {
    Choice next = {.step = UINT64_MAX};
    if (!choices->has_any) return next;
    g_mutex_lock(&choices->lock);
    while (*index < choices->list->len && choice_at(choices, *index).step < step) ++*index;
    if (*index < choices->list->len) next = choice_at(choices, *index);
    g_mutex_unlock(&choices->lock);
    return next;
}
