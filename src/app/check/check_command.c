/* jvmscope check: runs a program here and on the real java, and prints what each did side by side. */
#include "app/check/observation.h"
#include "app/commands.h"
#include "app/java_command.h"
#include "model/state/spelling.h"

#include <glib/gi18n.h>
#include <stdio.h>

/* The JDK's own objects are not the same to the byte, least of all where HotSpot takes them from its archive.
 */
#define ALLOWANCE (64 * KB)
#define ALLOWANCE_WITH_ARCHIVE (256 * KB)
enum { FIRST_JDK_WITH_ARCHIVED_HEAP = 21 };

enum { COLUMN = 56, MOST_ROWS = 40, ROWS_BEFORE_DIFFERENCE = 3 };

/* Cuts the text to the column's width, or pads it. Chinese characters are two cells wide. */
static void append_cell(GString *row, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    int width = 0;
    for (const char *at = valid; *at && width < COLUMN; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (width >= COLUMN - 2 && *g_utf8_next_char(at)) {
            g_string_append(row, "…");
            width++;
            break;
        }
        g_string_append_unichar(row, g_unichar_iscntrl(character) ? ' ' : character);
        width += g_unichar_iswide(character) ? 2 : !g_unichar_iszerowidth(character);
    }
    g_string_append_printf(row, "%*s", COLUMN - width, "");
}

static void print_row(const char *left, const char *sign, const char *right) {
    g_autoptr(GString) row = g_string_new("  ");
    append_cell(row, left);
    g_string_append_printf(row, " %s ", sign);
    append_cell(row, right);
    puts(g_strchomp(row->str));
}

static void print_heading(const char *title) {
    printf("\n%s\n", title);
    print_row("jvmscope", " ", "java");
}

/* Of a long table, the rows from just before the first difference on. */
typedef struct {
    guint first, end, count;
} Excerpt;

static Excerpt begin_excerpt(guint count, guint first_difference) {
    bool is_cut_above = first_difference < count && first_difference >= MOST_ROWS;
    guint first = is_cut_above ? first_difference - ROWS_BEFORE_DIFFERENCE : 0;
    if (first) printf(_("  … %u rows that agree\n"), first);
    return (Excerpt){first, MIN(count, first + MOST_ROWS), count};
}

static void end_excerpt(Excerpt excerpt) {
    if (excerpt.end < excerpt.count) printf(_("  … %u more rows\n"), excerpt.count - excerpt.end);
}

/* ---- Output ---- */

/* Below the first line of System.err there may be a stack trace, in which the JDK's frames can differ. */
static GPtrArray *output_rows(const Observation *observation) {
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    const GString *out = observation->streams[STREAM_OUT], *err = observation->streams[STREAM_ERR];
    for (const char *line = out->str, *end = out->str + out->len; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line)), *line_end = newline ? newline : end;
        g_ptr_array_add(rows, g_utf8_make_valid(line, line_end - line));
        line = line_end + 1;
    }
    if (err->len)
        g_ptr_array_add(rows, g_strdup_printf("System.err: %.*s", (int)strcspn(err->str, "\n"), err->str));
    g_ptr_array_add(rows, g_strdup_printf(_("exit status %d"), observation->status));
    return rows;
}

static const char *row_at(const GPtrArray *rows, guint index) {
    return index < rows->len ? rows->pdata[index] : NULL;
}

static bool compare_output(const Observation *ours, const Observation *theirs) {
    g_autoptr(GPtrArray) left = output_rows(ours), right = output_rows(theirs);
    guint count = MAX(left->len, right->len), difference = 0;
    while (difference < count && g_strcmp0(row_at(left, difference), row_at(right, difference)) == 0)
        difference++;
    print_heading(_("Output"));
    Excerpt excerpt = begin_excerpt(count, difference);
    for (guint i = excerpt.first; i < excerpt.end; i++) {
        const char *a = row_at(left, i), *b = row_at(right, i);
        print_row(a ? a : "", g_strcmp0(a, b) == 0 ? "=" : "≠", b ? b : "");
    }
    end_excerpt(excerpt);
    return difference == count && g_string_equal(ours->streams[STREAM_OUT], theirs->streams[STREAM_OUT]);
}

/* ---- Collections ---- */

static const Pause *pause_at(const Observation *observation, guint number) {
    return number < observation->pauses->len ? &g_array_index(observation->pauses, Pause, number) : NULL;
}

/* No event tells of a collection that comes before the program's first step. */
static bool is_of_boot(const Pause *pause) {
    return pause && !*pause->title;
}

static bool is_near(Usage a, Usage b, uint64_t allowance) {
    return MAX(a.used, b.used) - MIN(a.used, b.used) <= allowance &&
           MAX(a.capacity, b.capacity) - MIN(a.capacity, b.capacity) <= 2 * allowance;
}

static bool pauses_agree(const Pause *a, const Pause *b, uint64_t allowance) {
    if (is_of_boot(a)) return true;
    if (!a || !b || !g_str_equal(a->title, b->title) || a->has_spaces != b->has_spaces) return false;
    return !a->has_spaces || (is_near(a->after.eden, b->after.eden, allowance) &&
                              is_near(a->after.from, b->after.from, allowance) &&
                              is_near(a->after.old, b->after.old, allowance));
}

static char *describe_pause(const Pause *pause, guint number) {
    if (!pause) return g_strdup("");
    if (is_of_boot(pause)) return g_strdup_printf(_("GC(%u), during the boot"), number);
    if (!pause->has_spaces) return g_strdup_printf("GC(%u) %s", number, pause->title);
    return g_strdup_printf("GC(%u) %s %zu/%zu/%zu", number, pause->title, (size_t)pause->after.eden.used / KB,
                           (size_t)pause->after.from.used / KB, (size_t)pause->after.old.used / KB);
}

static bool compare_collections(const Observation *ours, const Observation *theirs, uint64_t allowance) {
    guint count = MAX(ours->pauses->len, theirs->pauses->len), difference = 0;
    while (difference < count &&
           pauses_agree(pause_at(ours, difference), pause_at(theirs, difference), allowance))
        difference++;
    print_heading(_("Collections, with the KB left in Eden/From/Old"));
    if (count == 0) print_row(_("none"), "=", _("none"));
    Excerpt excerpt = begin_excerpt(count, difference);
    for (guint i = excerpt.first; i < excerpt.end; i++) {
        g_autofree char *a = describe_pause(pause_at(ours, i), i),
                        *b = describe_pause(pause_at(theirs, i), i);
        const Pause *pause = pause_at(ours, i);
        print_row(a,
                  is_of_boot(pause)                                     ? " "
                  : pauses_agree(pause, pause_at(theirs, i), allowance) ? "="
                                                                        : "≠",
                  b);
    }
    end_excerpt(excerpt);
    return difference == count;
}

static bool judge_collections(const Options *options, const Program *program, const Observation *ours,
                              const Observation *theirs, GString *verdict) {
    if (java_command_lacks_heap(options)) {
        g_string_append(
            verdict, _("Collections were not compared, because HotSpot has no heap as small as this one."));
        return true;
    }
    bool has_archive = jdk_feature(&program->jdk) >= FIRST_JDK_WITH_ARCHIVED_HEAP &&
                       options->vm.heap.uses_shared_spaces && options->vm.heap.use_compressed_oops;
    uint64_t allowance = has_archive ? ALLOWANCE_WITH_ARCHIVE : ALLOWANCE;
    g_autofree char *size = spell_size(allowance);
    bool are_same = compare_collections(ours, theirs, allowance);
    g_string_append_printf(verdict,
                           are_same ? _("The collections are the same, to within %s.")
                                    : _("The collections DIFFER, in their kinds or by more than %s. Threads "
                                        "can do that, and so can an "
                                        "allocation that only just fits."),
                           size);
    return are_same;
}

int command_check(const Options *options, Error *error) {
    g_auto(Program) program = {0};
    g_auto(Observation) ours = observation_new(), theirs = observation_new();
    if (!program_prepare(options, &program, error) || !observe_jvmscope(options, &ours, error) ||
        !observe_java(options, &program, ours.streams[STREAM_IN], &theirs, error)) {
        return 1;
    }
    g_autoptr(GPtrArray) flags = java_command_options(options);
    g_ptr_array_add(flags, NULL);
    g_autofree char *flags_text = g_strjoinv(" ", (char **)flags->pdata);
    printf(_("Against java %s, with %s\n"), program.jdk.version, flags_text);

    bool is_same_output = compare_output(&ours, &theirs);
    g_autoptr(GString) verdict = g_string_new(NULL);
    bool are_same = judge_collections(options, &program, &ours, &theirs, verdict);
    printf("\n%s\n%s\n",
           is_same_output ? _("The output is the same.")
                          : _("The output DIFFERS. Clocks, random numbers, identity hashes and the order of "
                              "threads can do that."),
           verdict->str);
    return is_same_output && are_same ? 0 : 1;
}
