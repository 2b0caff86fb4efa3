#include "ui/lesson/blocks.h"

#include "ui/draw/text.h"

static const char *without_indent(const char *line) {
    while (g_unichar_isspace(g_utf8_get_char(line))) line = g_utf8_next_char(line);
    return line;
}

/* Text that is pasted from elsewhere has other bullets, and other spaces. */
static bool is_point(const char *line) {
    gunichar first = g_utf8_get_char(line);
    return (first == '-' || first == '*' || first == L'•') &&
           g_unichar_isspace(g_utf8_get_char(g_utf8_next_char(line)));
}

/* It may name a language. */
static bool is_fence(const char *line) {
    return g_str_has_prefix(without_indent(line), FENCE);
}

/* Moves `line` from the opening fence to the closing one. */
static const char *take_code(char ***line, Arena *arena) {
    g_autoptr(GString) code = g_string_new(NULL);
    for (++*line; **line && !is_fence(**line); ++*line) g_string_append_printf(code, "%s\n", **line);
    if (!**line) --*line;
    return arena_strdup(arena, g_strchomp(code->str));
}

const TextBlock *blocks_parse(const char *text, Arena *arena) {
    g_auto(GStrv) lines = g_strsplit(text_printable(text, strlen(text), arena), "\n", -1);
    TextBlock *blocks = ARENA_NEW(arena, TextBlock, g_strv_length(lines) + 1), *next = blocks;
    for (char **line = lines; *line; line++) {
        const char *start = without_indent(*line);
        if (is_fence(start))
            *next++ = (TextBlock){TEXT_CODE, take_code(&line, arena)};
        else if (is_point(start))
            *next++ = (TextBlock){TEXT_POINT, arena_strdup(arena, without_indent(g_utf8_next_char(start)))};
        else if (*start)
            *next++ = (TextBlock){TEXT_PARAGRAPH, arena_strdup(arena, start)};
    }
    return blocks;
}

bool blocks_are_closed(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool is_closed = true;
    for (char **line = lines; *line; line++) is_closed ^= is_fence(*line);
    return is_closed;
}
