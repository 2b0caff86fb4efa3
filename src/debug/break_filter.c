#include "debug/break_filter.h"

static const char *keep_stripped(BreakFilter *filter, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return arena_strdup(&filter->arena, g_strstrip(valid));
}

static bool read_condition(BreakFilter *filter, Error *error) {
    if (!*filter->condition_text) return true;
    const Expr *condition = filter->condition =
        expression_parse(filter->condition_text, &filter->arena, error);
    if (!condition) return false;
    bool is_value = condition->kind >= EXPR_SHIFT_LEFT || condition->kind == EXPR_CAST ||
                    (condition->kind == EXPR_LITERAL && condition->literal.type != 'Z');
    return !is_value ||
           error_set(error, _("%s is neither true nor false. Compare it with something."), condition->text);
}

static bool read_count(BreakFilter *filter, Error *error) {
    const char *text = filter->count_text;
    if (!*text) return true;
    filter->goes_on = *text == '>';
    bool is_after = filter->goes_on && text[1] != '=';
    const char *digits = text + filter->goes_on;
    if (!g_ascii_string_to_unsigned(digits + strspn(digits, "=# "), 10, !is_after, INT64_MAX,
                                    &filter->wanted_hit, NULL)) {
        return error_set(
            error,
            _("“%s” is no hit count. Write 5 for the fifth time only, or >=5 for each time from then on."),
            text);
    }
    filter->wanted_hit += is_after;
    return true;
}

BreakFilter *break_filter_new(const char *condition, const char *count, Error *error) {
    g_autoptr(BreakFilter) filter = g_atomic_rc_box_new0(BreakFilter);
    filter->condition_text = keep_stripped(filter, condition);
    filter->count_text = keep_stripped(filter, count);
    return read_condition(filter, error) && read_count(filter, error) ? g_steal_pointer(&filter) : NULL;
}

BreakFilter *break_filter_ref(BreakFilter *filter) {
    return filter ? g_atomic_rc_box_acquire(filter) : NULL;
}

static void clear_filter(void *filter) {
    arena_clear(&((BreakFilter *)filter)->arena);
}

void break_filter_unref(void *filter) {
    if (filter) g_atomic_rc_box_release_full(filter, clear_filter);
}
