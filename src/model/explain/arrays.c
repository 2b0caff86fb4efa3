/* Making arrays, and using their elements. */
#include "model/explain/draft.h"

/* ---- Elements ---- */

static Value narrow(Value value, char letter) {
    if (letter == 'Z') value.bits &= 1;
    if (letter == 'B') value.bits = (uint32_t)(int8_t)value.bits;
    if (letter == 'S') value.bits = (uint32_t)(int16_t)value.bits;
    if (letter == 'C') value.bits = (uint16_t)value.bits;
    value.letter = letter;
    return value;
}

static void explain_element_store(Draft *draft, const ModelObject *array, Place place) {
    Value value = narrow(draft->popped[2].value, array->class->element);
    const ModelObject *stored = model_object(draft->model, value_object(value));
    const char *array_text = draft_object(draft, array->id);
    if (stored && !model_class_is_a(stored->class, array->class->component)) {
        draft_throw(draft, _("%s cannot hold %s, so an ArrayStoreException is thrown."), array_text,
                    draft_value(draft, value));
        return;
    }
    draft_store(draft, place, value);
    draft_formula(draft, "%s[%u] = %s", draft_brief(draft, draft->popped[0].value), place.index,
                  draft_keep(draft, spell_value(value)));
    draft_say(draft, _("Stores %s in element %u of %s, and pops all three."), draft_value(draft, value),
              place.index, array_text);
}

static void explain_element(Draft *draft, const ModelObject *array) {
    int32_t index = value_int(draft->popped[1].value);
    Place place = {.kind = PLACE_ELEMENT, .object = array->id, .index = (uint32_t)index};
    const char *array_text = draft_object(draft, array->id);
    if (index < 0 || index >= array->length) {
        draft_throw(draft, _("%s has no element %d, so an ArrayIndexOutOfBoundsException is thrown."),
                    array_text, index);
    } else if (draft->instruction.opcode >= OP_iastore) {
        explain_element_store(draft, array, place);
    } else if (index >= model_known_length(array)) {
        draft_say(draft, _("Pops %s and the index %d, and pushes that element."), array_text, index);
    } else {
        Value value = model_element(array, index);
        draft_push(draft, place, value);
        draft_formula(draft, "%s[%d] → %s", draft_brief(draft, draft->popped[0].value), index,
                      draft_brief(draft, value));
        draft_say(draft, _("Pops %s and the index %d, and pushes that element, %s."), array_text, index,
                  draft_value(draft, value));
    }
}

static void explain_length(Draft *draft, const ModelObject *array) {
    draft_push(draft, place_of_object(array->id), value_of_integer(SLOT_INT, array->length));
    draft_formula(draft, "%s.length → %d", draft_brief(draft, draft->popped[0].value), array->length);
    draft_say(draft, _("Pops %s, and pushes its length, %d."), draft_object(draft, array->id), array->length);
}

/* ---- New arrays ---- */

/* `type` is the new array's, such as int[][]; the lengths go into its first brackets. */
static const char *with_lengths(Draft *draft, const char *type) {
    GString *out = g_string_new(NULL);
    uint32_t dimension = 0;
    for (; *type; type++) {
        g_string_append_c(out, *type);
        if (*type == '[' && dimension < draft->popped_count) {
            g_string_append(out, draft_brief(draft, draft->popped[dimension++].value));
        }
    }
    return draft_keep(draft, g_string_free(out, false));
}

static void explain_new_vector(Draft *draft) {
    bool is_primitive = draft->instruction.opcode == OP_newarray;
    char letter = is_primitive ? (char)draft->instruction.value : 'L';
    g_autofree char *type =
        g_strconcat(is_primitive ? descriptor_primitive_name(letter) : draft_constant(draft), "[]", NULL);
    size_t size = align_up(ARRAY_HEADER_SIZE + draft->popped[0].value.bits *
                                                   model_size_in(draft->frame->method->owner, letter),
                           8);
    Value zero = {.type = descriptor_slot_type(letter), .letter = letter == 'Z' ? 'Z' : 0};
    draft_say(draft,
              _("Pops the length, allocates a new %s (%s) filled with %s, and pushes a reference to it."),
              with_lengths(draft, type), draft_size(draft, size), draft_keep(draft, spell_value(zero)));
}

static void explain_new_array(Draft *draft) {
    enum { LONGEST_ARRAY = INT32_MAX - 2 };
    for (uint32_t i = 0; i < draft->popped_count; i++) {
        int32_t length = value_int(draft->popped[i].value);
        if (length >= 0) continue;
        draft_throw(draft, _("No array can have %d elements, so a NegativeArraySizeException is thrown."),
                    length);
        return;
    }
    if (value_int(draft->popped[0].value) > LONGEST_ARRAY) {
        draft_throw(draft,
                    _("The JVM allows an array at most %d elements, so an OutOfMemoryError is thrown."),
                    LONGEST_ARRAY);
        return;
    }
    if (draft->instruction.opcode == OP_multianewarray) {
        draft_say(
            draft,
            _("Pops the lengths, allocates a new %s as an array of arrays, and pushes a reference to it."),
            with_lengths(draft, draft_constant(draft)));
    } else {
        explain_new_vector(draft);
    }
    draft_push(draft, NOWHERE, UNKNOWN_VALUE);
    if (draft->instruction.opcode == OP_newarray) return;
    draft_mention_linking(draft, draft->class->file->constants[draft->instruction.index].text, NULL);
}

void explain_array(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    if (opcode == OP_newarray || opcode == OP_anewarray || opcode == OP_multianewarray) {
        explain_new_array(draft);
        return;
    }
    const ModelObject *array = model_object(draft->model, value_object(draft->popped[0].value));
    if (!array) {
        draft_throw(draft,
                    _("The reference is null instead of an array, so a NullPointerException is thrown."));
        return;
    }
    draft_touch(draft, place_of_object(array->id));
    if (opcode == OP_arraylength) {
        explain_length(draft, array);
    } else {
        explain_element(draft, array);
    }
}
