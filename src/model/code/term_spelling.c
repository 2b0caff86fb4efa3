/* Writes a term as Java, with no more brackets than it needs. */
#include "model/code/term.h"
#include "model/state/spelling.h"

typedef struct {
    GString *out;
    Spelling spelling;
    uint32_t nesting;
} Speller;

static void spell(Speller *speller, const Term *term, Precedence least);

static void put(Speller *speller, const char *text) {
    g_string_append(speller->out, text);
}

static void put_value(Speller *speller, const Term *term) {
    g_autofree char *text = spell_value(term_value(term));
    put(speller, term->brief ? term->brief : *text ? text : "…");
}

static void put_items(Speller *speller, const Term *array) {
    for (const Term *item = array->first_item; item && speller->out->len < LONGEST_TERM_TEXT;
         item = item->next_item) {
        spell(speller, item, 0);
        if (item->next_item) put(speller, ", ");
    }
}

/* An Object[] at the end is how javac passes the rest of the arguments. */
static void put_arguments(Speller *speller, const Term *term) {
    put(speller, "(");
    for (uint32_t i = term->has_receiver; i < term->count; i++) {
        const Term *argument = term->operands[i];
        if (i > term->has_receiver) put(speller, ", ");
        if (i + 1 == term->count && argument->first_item && g_str_equal(argument->name, "Object[]"))
            put_items(speller, argument);
        else
            spell(speller, argument, 0);
    }
    put(speller, ")");
}

static void put_member(Speller *speller, const Term *term) {
    if (term->has_receiver && !term->hides_receiver) {
        spell(speller, term->operands[0], BINDS_PRIMARY);
        put(speller, ".");
    }
    put(speller, term->name);
    if (term->kind == TERM_CALL || term->kind == TERM_NEW) put_arguments(speller, term);
}

static void put_index(Speller *speller, const Term *index) {
    put(speller, "[");
    if (speller->spelling == SPELL_INDEXES && index->value.type == SLOT_INT)
        g_string_append_printf(speller->out, "%" PRId32, value_int(index->value));
    else
        spell(speller, index, 0);
    put(speller, "]");
}

static void put_new_array(Speller *speller, const Term *term) {
    if (term->first_item) {
        put(speller, "{");
        put_items(speller, term);
        put(speller, "}");
        return;
    }
    const char *brackets = term->name + strcspn(term->name, "[");
    g_string_append_printf(speller->out, "new %.*s", (int)(brackets - term->name), term->name);
    for (uint32_t i = 0; i < term->count && g_str_has_prefix(brackets, "[]"); i++, brackets += 2)
        put_index(speller, term->operands[i]);
    put(speller, brackets);
}

static void put_operation(Speller *speller, const Term *term) {
    if (term->precedence == BINDS_UNARY)
        g_string_append_printf(speller->out, term->kind == TERM_CAST ? "(%s) " : "%s", term->name);

    for (uint32_t i = 0; i < term->count; i++) {
        if (i) g_string_append_printf(speller->out, " %s ", term->name);
        spell(speller, term->operands[i], term->precedence + (i > 0));
    }
}

static bool is_operation(const Term *term) {
    return term->kind == TERM_OPERATOR || term->kind == TERM_CAST || term->kind == TERM_CONCATENATION;
}

static bool is_transparent(const Term *term) {
    if (term->kind != TERM_TEMPORARY) return term->kind == TERM_WIDENING || term->kind == TERM_BOXING;
    const Term *stored = term->operands[0];
    return stored->kind != TERM_UNKNOWN && (stored->kind != TERM_CONSTANT || stored->name);
}

/* What was worked out before a call is known only as a whole. */
static bool shows_value(const Speller *speller, const Term *term) {
    if (term->kind == TERM_CONSTANT) return !term->name;
    if (term->kind == TERM_TEMPORARY && !is_transparent(term)) return true;
    if (speller->spelling != SPELL_VALUES || term->value.type == SLOT_UNSET) return false;
    if (term->kind == TERM_WIDENING || term_is_widened(term)) return !is_operation(term->operands[0]);
    for (uint32_t i = 0; i < term->count; i++)
        if (term->operands[i]->kind != TERM_CONSTANT && term->operands[i]->value.type == SLOT_UNSET)
            return true;
    return !is_operation(term) && !is_transparent(term);
}

static void spell_plainly(Speller *speller, const Term *term, Precedence least) {
    if (is_transparent(term)) {
        spell(speller, term->operands[0], least);
    } else if (is_operation(term)) {
        put(speller, term->precedence < least ? "(" : "");
        put_operation(speller, term);
        put(speller, term->precedence < least ? ")" : "");
    } else if (term->kind == TERM_ELEMENT) {
        spell(speller, term->operands[0], BINDS_PRIMARY);
        put_index(speller, term->operands[1]);
    } else if (term->kind == TERM_NEW_ARRAY) {
        put_new_array(speller, term);
    } else {
        put(speller, term->kind == TERM_NEW ? "new " : "");
        put_member(speller, term);
    }
    if (term->suffix) put(speller, term->suffix);
}

static void spell(Speller *speller, const Term *term, Precedence least) {
    if (speller->out->len >= LONGEST_TERM_TEXT || speller->nesting > MOST_TERM_HEIGHT) {
        put(speller, "…");
    } else if (shows_value(speller, term)) {
        put_value(speller, term);
    } else {
        speller->nesting++;
        spell_plainly(speller, term, least);
        speller->nesting--;
    }
}

const char *term_spell(Decompiler *decompiler, const Term *term, Spelling spelling) {
    Speller speller = {g_string_new(NULL), spelling, 0};
    spell(&speller, term, 0);
    if (g_utf8_strlen(speller.out->str, -1) > LONGEST_TERM_TEXT) {
        g_string_truncate(
            speller.out,
            (size_t)(g_utf8_offset_to_pointer(speller.out->str, LONGEST_TERM_TEXT) - speller.out->str));
        put(&speller, "…");
    }
    return decompiler_keep(decompiler, g_string_free(speller.out, false));
}
