#include "ui/draw/text.h"

#define ELLIPSIS "…"
#define ROUNDING_SLACK 0.05F

enum { TAB_WIDTH = 4 };

static float advance_at(const Ruler *ruler, Font font, const char *at) {
    return ruler->advance(ruler->context, font.face, g_utf8_get_char(at)) * font.size;
}

float text_width(const Ruler *ruler, Font font, const char *text) {
    float width = 0;
    for (; *text; text = g_utf8_next_char(text)) width += advance_at(ruler, font, text);
    return width;
}

/* The first character that does not fit on the line. */
static const char *first_beyond(const Ruler *ruler, Font font, const char *text, float width) {
    for (; *text && *text != '\n'; text = g_utf8_next_char(text)) {
        width -= advance_at(ruler, font, text);
        if (width < -ROUNDING_SLACK) break;
    }
    return text;
}

char *text_shorten(const Ruler *ruler, Font font, const char *text, float width, Arena *arena) {
    if (!*first_beyond(ruler, font, text, width)) return arena_strdup(arena, text);
    width -= text_width(ruler, font, ELLIPSIS);
    if (width < 0) return arena_strdup(arena, "");
    size_t kept = (size_t)(first_beyond(ruler, font, text, width) - text);
    char *result = arena_alloc(arena, kept + sizeof ELLIPSIS);
    memcpy(result, text, kept);
    memcpy(result + kept, ELLIPSIS, sizeof ELLIPSIS);
    return result;
}

static bool may_start_line(gunichar character) {
    switch (g_unichar_break_type(character)) {
    case G_UNICODE_BREAK_CLOSE_PUNCTUATION:
    case G_UNICODE_BREAK_CLOSE_PARENTHESIS:
    case G_UNICODE_BREAK_EXCLAMATION:
    case G_UNICODE_BREAK_INFIX_SEPARATOR:
    case G_UNICODE_BREAK_INSEPARABLE:
    case G_UNICODE_BREAK_NON_STARTER:
    case G_UNICODE_BREAK_COMBINING_MARK: return false;
    default: return g_unichar_type(character) != G_UNICODE_FINAL_PUNCTUATION;
    }
}

static bool may_end_line(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    return type != G_UNICODE_OPEN_PUNCTUATION && type != G_UNICODE_INITIAL_PUNCTUATION;
}

static bool is_between_words(gunichar before, gunichar after) {
    if (before == ' ' || after == ' ') return true;
    return (g_unichar_iswide(before) || g_unichar_iswide(after)) && may_end_line(before) &&
           may_start_line(after);
}

static bool is_within_name(gunichar before, gunichar after) {
    return before < 0x80 && strchr(".,(/", (int)before) && may_start_line(after);
}

static bool spares_punctuation(gunichar before, gunichar after) {
    return may_end_line(before) && may_start_line(after);
}

const char *text_line_end(const Ruler *ruler, Font font, const char *text, float width) {
    static bool (*const best_first[])(gunichar, gunichar) = {is_between_words, is_within_name,
                                                             spares_punctuation};
    const char *end = first_beyond(ruler, font, text, width);
    if (!*end || *end == '\n') return end;
    for (size_t i = 0; i < G_N_ELEMENTS(best_first); i++)
        for (const char *at = end; at > text; at = g_utf8_prev_char(at))
            if (best_first[i](g_utf8_get_char(g_utf8_prev_char(at)), g_utf8_get_char(at))) return at;
    return end > text ? end : g_utf8_next_char(text);
}

GPtrArray *text_wrap(const Ruler *ruler, Font font, const char *text, float width, Arena *arena) {
    GPtrArray *lines = g_ptr_array_new();
    while (*text) {
        const char *end = text_line_end(ruler, font, text, width);
        g_ptr_array_add(lines, arena_copy(arena, text, (size_t)(end - text)));
        text = end + (*end == '\n' || *end == ' ');
    }
    return lines;
}

char *text_printable(const char *bytes, size_t size, Arena *arena) {
    g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", (gssize)size);
    g_autoptr(GString) out = g_string_new(NULL);
    int column = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\r') continue;
        int repeats = character == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
        for (int i = 0; i < repeats; i++) g_string_append_unichar(out, character == '\t' ? ' ' : character);
        column = character == '\n' ? 0 : column + repeats;
    }
    return arena_strdup(arena, out->str);
}
