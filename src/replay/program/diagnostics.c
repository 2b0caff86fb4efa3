/* javac prints one as follows. The second and third lines may be missing, and so may the indented ones.
 *
 *     Main.java:3: error: cannot find symbol
 *             return x;
 *                    ^
 *       symbol:   variable x
 */
#include "replay/program/diagnostics.h"

static void diagnostic_clear(gpointer pointer) {
    Diagnostic *diagnostic = pointer;
    g_free(diagnostic->path);
    g_free(diagnostic->message);
}

static uint32_t column_of_caret(const char *line) {
    size_t indent = strspn(line, " ");
    return g_str_equal(line + indent, "^") ? (uint32_t)indent + 1 : 0;
}

/* `*next` is the line after the one that has matched, and is moved past the rest. */
static Diagnostic read_diagnostic(const GMatchInfo *match, char ***next) {
    enum { PATH = 1, LINE, WARNING, SUMMARY };
    g_autofree char *number = g_match_info_fetch(match, LINE), *warning = g_match_info_fetch(match, WARNING),
                    *summary = g_match_info_fetch(match, SUMMARY);
    char **line = *next;
    uint32_t column = line[0] && line[1] ? column_of_caret(line[1]) : 0;
    GString *message = g_string_new(summary);
    for (line += column ? 2 : 0; *line && **line == ' '; line++)
        g_string_append_printf(message, "\n%s", *line + strspn(*line, " "));
    *next = line;
    return (Diagnostic){g_match_info_fetch(match, PATH), (uint32_t)g_ascii_strtoull(number, NULL, 10), column,
                        *warning != '\0', g_string_free(message, false)};
}

GArray *diagnostics_parse(const char *text) {
    GArray *diagnostics = g_array_new(false, false, sizeof(Diagnostic));
    g_array_set_clear_func(diagnostics, diagnostic_clear);
    g_autoptr(GRegex) heading =
        g_regex_new("^(.+?):(\\d+): (?:error|错误|(warning|警告))(?::|：) ?(.*)", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **next = lines; *next;) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(heading, *next++, 0, &match)) continue;
        Diagnostic diagnostic = read_diagnostic(match, &next);
        g_array_append_val(diagnostics, diagnostic);
    }
    return diagnostics;
}
