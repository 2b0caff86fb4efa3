#include "model/explain/draft.h"

#include "model/code/listing.h"

/* Defines `text` as the formatted arguments of the function that it stands in. */
#define FORMAT_ARGUMENTS(text, format)                          \
    va_list values;                                             \
    va_start(values, format);                                   \
    g_autofree char *(text) = g_strdup_vprintf(format, values); \
    va_end(values)

void draft_say(Draft *draft, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    spell_sentence(draft->sentence, text);
}

void draft_throw(Draft *draft, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    spell_sentence(draft->sentence, text);
    draft->out->throws = true;
}

void draft_badge(Draft *draft, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    g_free(draft->out->badge);
    draft->out->badge = g_steal_pointer(&text);
}

void draft_formula(Draft *draft, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    draft->out->formula = g_steal_pointer(&text);
}

/* ---- Words ---- */

const char *draft_keep(Draft *draft, char *text) {
    g_ptr_array_add(draft->texts, text);
    return text;
}

const char *draft_brief(Draft *draft, Value value) {
    value.letter = 0;
    return draft_keep(draft, spell_value(value));
}

const char *draft_value(Draft *draft, Value value) {
    const char *text = draft_keep(draft, spell_value_fully(draft->model, value));
    if (value.type != SLOT_INT || (value.letter != 'Z' && value.letter != 'C')) return text;
    return draft_keep(draft, g_strdup_printf("%s (%" PRId32 ")", text, value_int(value)));
}

const char *draft_object(Draft *draft, ObjectId id) {
    return draft_value(draft, value_of_object(id));
}

const char *draft_size(Draft *draft, uint64_t bytes) {
    return draft_keep(draft, spell_size(bytes));
}

const char *draft_popped_list(Draft *draft, uint32_t first, uint32_t count) {
    const char *list = "";
    for (uint32_t i = 0; i < count; i++) {
        Value value = draft->popped[first + i].value;
        const char *item = count > 2 ? draft_brief(draft, value) : draft_value(draft, value);
        list = i == 0 ? item
                      : draft_keep(draft,
                                   g_strdup_printf(i + 1 < count ? _("%s, %s") : _("%s and %s"), list, item));
    }
    return list;
}

const char *draft_constant(Draft *draft) {
    return draft_keep(draft, listing_constant_text(draft->class->file, draft->instruction.index));
}

/* ---- Locations ---- */

void draft_touch(Draft *draft, Location place) {
    if (place.kind != LOCATION_NONE && !explanation_touches(draft->out, place))
        g_array_append_val(draft->out->touched, place);
}

void draft_transfer(Draft *draft, Location from, Location to, Value value) {
    Transfer transfer = {from, to, value};
    g_array_append_val(draft->out->transfers, transfer);
}

void draft_push(Draft *draft, Location from, Value value) {
    value.letter = 0; /* the operand stack knows no booleans or chars */
    draft_touch(draft, from);
    draft_transfer(draft, from,
                   location_of_operand(draft->frame, draft->frame->operand_count - draft->out->popped),
                   value);
}

void draft_store(Draft *draft, Location to, Value value) {
    draft_touch(draft, to);
    draft_transfer(draft, draft->popped[draft->popped_count - 1].place, to, value);
}

/* ---- Linking ---- */

const ModelClass *draft_class_named(const Draft *draft, const char *name) {
    return model_class_named(&draft->model->metaspace, draft->class, name);
}

void draft_mention_linking(Draft *draft, const char *class_name, const ModelClass *initialized) {
    bool is_resolved = draft->class->is_resolved[draft->instruction.index];
    if (!is_resolved && *class_name != '[' && !draft_class_named(draft, class_name)) {
        draft_say(draft, _("First the symbolic reference is resolved, which loads %s."),
                  draft_keep(draft, spell_class_name(class_name)));
    } else if (initialized && initialized->state == CLASS_FAILED) {
        draft_throw(draft, _("But %s failed to initialize earlier, so a NoClassDefFoundError is thrown."),
                    initialized->short_name);
    } else if (initialized && initialized->state < CLASS_INITIALIZING) {
        draft_say(draft, _("First the class %s is initialized."), initialized->short_name);
    } else if (!is_resolved) {
        draft_say(draft, _("First its symbolic reference is resolved."));
    }
}
