/* A patience diff, of which only the part around one line is worked out. Indentation does not count. */
#include "model/debugger/line_diff.h"

/* The lines from `start` up to `end`. */
typedef struct {
    char **lines;
    size_t start, end;
} Range;

#define NO_LINE SIZE_MAX

enum { MOST_NARROWINGS = 32 };

static char **stripped(const char *const *lines) {
    char **copy = g_strdupv((char **)lines);
    for (char **line = copy; *line; line++) g_strstrip(*line);
    return copy;
}

/* By a line's text, its number plus 1; or 0 if there are several such. */
static GHashTable *index_lines(Range range) {
    GHashTable *numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = range.start; i < range.end; i++)
        g_hash_table_insert(numbers, range.lines[i],
                            GSIZE_TO_POINTER(g_hash_table_contains(numbers, range.lines[i]) ? 0 : i + 1));
    return numbers;
}

/* For each old line, from the range's start: its new number if it is in each range just once, or NO_LINE. */
static size_t *match_unique(Range old, Range new) {
    g_autoptr(GHashTable) in_old = index_lines(old), in_new = index_lines(new);
    size_t *matches = g_new0(size_t, old.end - old.start);
    for (size_t i = old.start; i < old.end; i++) {
        size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(in_new, old.lines[i]));
        matches[i - old.start] = g_hash_table_lookup(in_old, old.lines[i]) && found ? found - 1 : NO_LINE;
    }
    return matches;
}

/* Leaves out what both have in common at either end. If the line is among that, it gives its new number. */
static size_t trim(Range *old, Range *new, size_t line) {
    for (; new->start < new->end &&g_str_equal(old->lines[old->start], new->lines[new->start]);
         old->start++, new->start++)
        if (old->start == line) return new->start;
    for (; new->start < new->end &&g_str_equal(old->lines[old->end - 1], new->lines[new->end - 1]);
         old->end--, new->end--)
        if (old->end - 1 == line) return new->end - 1;
    return NO_LINE;
}

/* To what lies between the nearest matches above and below the line. False if there are none. */
static bool narrow(Range *old, Range *new, size_t line, const size_t *matches) {
    size_t first = old->start, count = old->end - first;
    for (size_t i = line; i-- > first && old->start == first;) {
        if (matches[i - first] == NO_LINE) continue;
        old->start = i + 1;
        new->start = matches[i - first] + 1;
    }
    for (size_t i = line + 1; i < old->end; i++) {
        if (matches[i - first] == NO_LINE || matches[i - first] < new->start) continue;
        old->end = i;
        new->end = matches[i - first];
    }
    return old->end - old->start < count;
}

/* The bytes that they begin and end with alike. */
static size_t likeness(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), most = MIN(a_length, b_length), head = 0, tail = 0;
    while (head < most && a[head] == b[head]) head++;
    while (head + tail < most && a[a_length - 1 - tail] == b[b_length - 1 - tail]) tail++;
    return head + tail;
}

/* Of lines that are as like it, the one at its old place in the range. */
static size_t most_like(Range old, Range new, size_t line) {
    if (new.start == new.end) return new.end;
    size_t best = MIN(new.start + (line - old.start), new.end - 1);
    for (size_t i = new.start; i < new.end; i++)
        if (likeness(old.lines[line], new.lines[i]) > likeness(old.lines[line], new.lines[best])) best = i;
    return best;
}

size_t line_after_edit(const char *const *before, const char *const *after, size_t line) {
    g_auto(GStrv) old_lines = stripped(before), new_lines = stripped(after);
    size_t new_count = g_strv_length(new_lines);
    Range old = {old_lines, 0, g_strv_length(old_lines)}, new = {new_lines, 0, new_count};
    if (line >= old.end || new_count == 0) return line;
    for (int round = 0; round < MOST_NARROWINGS; round++) {
        g_autofree size_t *matches = match_unique(old, new);
        if (matches[line - old.start] != NO_LINE) return matches[line - old.start];
        if (!narrow(&old, &new, line, matches)) break;
    }
    size_t kept = trim(&old, &new, line);
    if (kept != NO_LINE) return kept;
    line = MIN(most_like(old, new, line), new_count - 1);
    while (line + 1 < new_count && !*new_lines[line]) line++;
    return line;
}
