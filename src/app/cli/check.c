/* jvmscope check: runs a program here and on the real java, and prints what each did side by side. */
#include "app/cli/commands.h"
#include "platform/files.h"
#include "replay/program/java_command.h"

typedef struct {
    char title[64];  /* such as "Young (Allocation Failure)" */
    bool has_spaces; /* a young collection that runs on into a full one logs none */
    HeapUsage after;
    uint64_t regions[3]; /* if the heap has any: how many are Survivor, Old and humongous afterwards */
} Pause;

/* What is noted of a run, on either VM. */
typedef struct {
    GString *streams[STREAM_ERR + 1];
    int status;
    GArray *pauses;
    bool has_regions, has_plabs;
} Observation;

#define RING_SIZE (1 * MB)

static Observation observation_new(void) {
    return (Observation){.streams = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)},
                         .pauses = g_array_new(FALSE, TRUE, sizeof(Pause))};
}

static void observation_clear(Observation *observation) {
    for (Stream stream = STREAM_IN; stream <= STREAM_ERR; stream++)
        g_string_free(observation->streams[stream], TRUE);
    g_array_unref(observation->pauses);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

static Pause *pause_numbered(Observation *observation, guint number) {
    if (number >= observation->pauses->len) g_array_set_size(observation->pauses, number + 1);
    return &g_array_index(observation->pauses, Pause, number);
}

/* ---- jvmscope ---- */

static void note_collection(Observation *ours, const CollectedEvent *collected) {
    const Collection *collection = &collected->collection;
    Pause *pause = pause_numbered(ours, collection->number);
    *pause = (Pause){
        .has_spaces = collection->kind < COLLECTION_REMARK,
        .after = collected->after,
        .regions = {collected->survivor_regions, collected->old_regions, collected->humongous_regions}};
    g_autofree char *title = collection_title(collection);
    g_strlcpy(pause->title, title, sizeof pause->title);
}

/* Gives false at the end. `shown` is how much of the output has been shown to someone who has to type. */
static bool note_event(Observation *ours, const Event *event, size_t *shown) {
    if (event->type == EVENT_OUTPUT)
        g_string_append_len(ours->streams[event->output.stream], (const char *)event->tail.data,
                            (gssize)event->tail.size);
    if (event->type == EVENT_COLLECTED) note_collection(ours, &event->collected);
    if (event->type == EVENT_INPUT && is_terminal(STDIN_FILENO)) {
        fputs(ours->streams[STREAM_OUT]->str + *shown, stderr);
        *shown = ours->streams[STREAM_OUT]->len;
    }
    return event->type != EVENT_END;
}

/* The program reads the process's standard input, and leaves its files as they are for the run on `java`. */
static bool observe_jvmscope(const RunOptions *options, Observation *ours, Error *error) {
    RunOptions without_effects = *options;
    without_effects.vm.is_quiet = true;
    without_effects.vm.file_access.writes_to_memory = true;
    Debuggee *debuggee = debuggee_new(&without_effects, RING_SIZE, false);
    Source *source = source_new(debuggee);
    source_skip(source, SKIP_TO_END);
    Event event;
    size_t shown = 0;
    while (!source_next(source, NULL, &event, G_USEC_PER_SEC) || note_event(ours, &event, &shown)) {
    }
    source_free(source);
    ours->status = event.end.exit_status;
    if (event.end.reason == END_FAILED) {
        *error = debuggee->error;
        debuggee->error = (Error){0};
    } else if (event.end.reason != END_FINISHED && event.end.reason != END_EXITED) {
        error_set(error, _("The program did not come to its end here, so there is nothing to compare. "
                           "'jvmscope run' says why."));
    }
    debuggee_free(debuggee);
    return !error->message;
}

/* ---- java ---- */

static uint64_t number_at(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return g_ascii_strtoull(digits, NULL, 10);
}

#define LOG_FACT                                                                                      \
    "(Eden|From|Tenured|ParOldGen): \\d+K\\(\\d+K\\)->(\\d+)K\\((\\d+)K\\)|(Survivor|Old|Humongous) " \
    "regions: "                                                                                       \
    "\\d+->(\\d+)|Pause (.*) \\d+M->"

enum { SPACE_NAME = 1, SPACE_USED, SPACE_CAPACITY, REGION_NAME, REGION_COUNT, PAUSE_TITLE };

/* What a pause leaves is logged before its title, and is gathered in `next`. */
static void read_log_line(Observation *theirs, const GRegex *fact, const char *line, Pause *next) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(fact, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *space = g_match_info_fetch(match, SPACE_NAME),
                        *kind = g_match_info_fetch(match, REGION_NAME);
        next->has_spaces |= *space || *kind;
        if (*space) {
            SpaceRole role = *space == 'E' ? ROLE_EDEN : *space == 'F' ? ROLE_SURVIVOR : ROLE_OLD;
            theirs->has_plabs |= *space == 'P';
            next->after.by_role[role] =
                (Usage){number_at(match, SPACE_USED) * KB, number_at(match, SPACE_CAPACITY) * KB};
        } else if (*kind) {
            next->regions[*kind == 'S' ? 0 : *kind == 'O' ? 1 : 2] = number_at(match, REGION_COUNT);
            theirs->has_regions = true;
        } else {
            g_autofree char *title = g_match_info_fetch(match, PAUSE_TITLE);
            g_strlcpy(next->title, title, sizeof next->title);
            g_array_append_val(theirs->pauses, *next);
            *next = (Pause){0};
        }
    }
}

static GPtrArray *java_words(const RunOptions *options, const Program *program, const char *log) {
    GPtrArray *words = java_command_options(options);
    g_ptr_array_insert(words, 0, g_build_filename(program->jdk.home, "bin", "java", NULL));
    g_ptr_array_insert(words, 1, g_strdup("-XX:-PrintWarnings"));
    g_ptr_array_insert(words, 2, g_strdup("-Xlog:disable"));
    g_ptr_array_add(words, g_strdup_printf("-Xlog:gc,gc+heap:file=\"%s\":none:filecount=0", log));
    const char *const launch[] = {"-Dfile.encoding=UTF-8", program->main_class ? "-cp" : "-jar",
                                  program->class_path, program->main_class};
    for (size_t i = 0; i < G_N_ELEMENTS(launch) && launch[i]; i++)
        g_ptr_array_add(words, g_strdup(launch[i]));
    for (char **word = program->arguments; word && *word; word++) g_ptr_array_add(words, g_strdup(*word));
    g_ptr_array_add(words, NULL);
    return words;
}

/* The files are those of the three streams, and then the log. */
static bool run_java(char **words, char *const *files, int *status, Error *error) {
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) environment = jdk_plain_environment();
    *status = child_run_on_files(words, environment, files, &failure);
    return !failure ||
           error_set(error, _("Cannot run java: %s. Install the JDK again, or name another with --jdk."),
                     failure->message);
}

static void read_results(Observation *theirs, char *const *files) {
    for (Stream stream = STREAM_OUT; stream <= STREAM_ERR; stream++) {
        g_autofree char *text = NULL;
        gsize length;
        if (g_file_get_contents(files[stream], &text, &length, NULL))
            g_string_append_len(theirs->streams[stream], text, (gssize)length);
    }
    g_autoptr(GRegex) fact = g_regex_new(LOG_FACT, 0, 0, NULL);
    Pause next = {0};
    g_autofree char *log = NULL;
    g_auto(GStrv) lines =
        g_file_get_contents(files[STREAM_ERR + 1], &log, NULL, NULL) ? g_strsplit(log, "\n", -1) : NULL;
    for (char **line = lines; line && *line; line++) read_log_line(theirs, fact, *line, &next);
}

/* It is given the input that it read on jvmscope. */
static bool observe_java(const RunOptions *options, const Program *program, const GString *input,
                         Observation *theirs, Error *error) {
    g_autoptr(GError) failure = NULL;
    g_autofree char *folder = g_dir_make_tmp("jvmscope-XXXXXX", &failure);
    if (!folder) return error_set(error, _("Cannot make a temporary folder: %s."), failure->message);
    g_autofree char *in = g_build_filename(folder, "in", NULL), *out = g_build_filename(folder, "out", NULL);
    g_autofree char *err = g_build_filename(folder, "err", NULL),
                    *log = g_build_filename(folder, "log", NULL);
    char *const files[] = {in, out, err, log};
    g_autoptr(GPtrArray) words = java_words(options, program, log);
    bool has_run = (g_file_set_contents(files[STREAM_IN], input->str, (gssize)input->len, &failure) ||
                    error_set(error, "%s.", failure->message)) &&
                   run_java((char **)words->pdata, files, &theirs->status, error);
    if (has_run) read_results(theirs, files);
    files_remove_tree(folder);
    return has_run;
}

/* ---- Comparing ---- */

/* The JDK's own objects differ by some bytes, least of all where HotSpot takes them from its archive. */
#define ALLOWANCE (64 * KB)
#define ALLOWANCE_WITH_ARCHIVE (256 * KB)
/* Their unused ends depend on how the workers have shared the work. */
#define ALLOWANCE_FOR_PLABS (192 * KB)
enum { FIRST_JDK_WITH_ARCHIVED_HEAP = 21 };

enum { COLUMN = 56, MOST_ROWS = 40, ROWS_BEFORE_DIFFERENCE = 3 };

/* Cuts the text to the column's width, or pads it. Chinese characters are two cells wide. */
static void append_cell(GString *row, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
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

static char DIFFERS[] = "≠";

static const char *cell_at(const GPtrArray *column, guint index) {
    return index < column->len ? column->pdata[index] : NULL;
}

/* Of a long table, it prints the rows from just before the first difference on. False if there is one. */
static bool print_table(const char *title, const GPtrArray *left, GPtrArray *signs, const GPtrArray *right) {
    guint difference = 0;
    bool differs = g_ptr_array_find(signs, DIFFERS, &difference);
    guint first = difference >= MOST_ROWS ? difference - ROWS_BEFORE_DIFFERENCE : 0;
    guint end = MIN(signs->len, first + MOST_ROWS);
    printf("\n%s\n", title);
    print_row("jvmscope", " ", "java");
    if (first) printf(_("  … %u rows that agree\n"), first);
    for (guint i = first; i < end; i++) print_row(cell_at(left, i), signs->pdata[i], cell_at(right, i));
    if (end < signs->len) printf(_("  … %u more rows\n"), signs->len - end);
    return !differs;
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

static bool compare_output(const Observation *ours, const Observation *theirs) {
    g_autoptr(GPtrArray) left = output_rows(ours), right = output_rows(theirs), signs = g_ptr_array_new();
    for (guint i = 0; i < MAX(left->len, right->len); i++)
        g_ptr_array_add(signs, g_strcmp0(cell_at(left, i), cell_at(right, i)) == 0 ? "=" : DIFFERS);
    return print_table(_("Output"), left, signs, right) &&
           g_string_equal(ours->streams[STREAM_OUT], theirs->streams[STREAM_OUT]);
}

/* ---- Collections ---- */

static Pause *pause_at(const Observation *observation, guint number) {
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

/* The JDK's own objects may take a region more or less, and so may the ends of HotSpot's copy buffers. */
static bool regions_agree(const Pause *a, const Pause *b) {
    static const uint64_t allowances[] = {1, 2, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(allowances); i++)
        if (MAX(a->regions[i], b->regions[i]) - MIN(a->regions[i], b->regions[i]) > allowances[i])
            return false;
    return true;
}

static bool pauses_agree(const Pause *a, const Pause *b, uint64_t allowance, bool has_regions) {
    if (!a || !b || !g_str_equal(a->title, b->title) || a->has_spaces != b->has_spaces) return false;
    if (has_regions) return !a->has_spaces || regions_agree(a, b);
    return !a->has_spaces ||
           (is_near(a->after.by_role[ROLE_EDEN], b->after.by_role[ROLE_EDEN], allowance) &&
            is_near(a->after.by_role[ROLE_SURVIVOR], b->after.by_role[ROLE_SURVIVOR], allowance) &&
            is_near(a->after.by_role[ROLE_OLD], b->after.by_role[ROLE_OLD], allowance));
}

/* With regions the number is left out, since a cycle's pauses share one. */
static char *describe_pause(const Pause *pause, guint number, bool has_regions) {
    if (!pause) return g_strdup("");
    if (is_of_boot(pause)) return g_strdup_printf(_("GC(%u), during the boot"), number);
    if (has_regions && !pause->has_spaces) return g_strdup(pause->title);
    if (has_regions)
        return g_strdup_printf("%s %" PRIu64 "/%" PRIu64 "/%" PRIu64, pause->title, pause->regions[0],
                               pause->regions[1], pause->regions[2]);
    if (!pause->has_spaces) return g_strdup_printf("GC(%u) %s", number, pause->title);
    return g_strdup_printf("GC(%u) %s %zu/%zu/%zu", number, pause->title,
                           (size_t)pause->after.by_role[ROLE_EDEN].used / KB,
                           (size_t)pause->after.by_role[ROLE_SURVIVOR].used / KB,
                           (size_t)pause->after.by_role[ROLE_OLD].used / KB);
}

static bool compare_collections(const Observation *ours, const Observation *theirs, uint64_t allowance) {
    g_autoptr(GPtrArray) left = g_ptr_array_new_with_free_func(g_free),
                         right = g_ptr_array_new_with_free_func(g_free), signs = g_ptr_array_new();
    for (guint i = 0; i < MAX(ours->pauses->len, theirs->pauses->len); i++) {
        Pause *a = pause_at(ours, i), *b = pause_at(theirs, i);
        if (a && b) a->has_spaces &= b->has_spaces;
        g_ptr_array_add(left, describe_pause(a, i, theirs->has_regions));
        g_ptr_array_add(right, describe_pause(b, i, theirs->has_regions));
        g_ptr_array_add(signs, is_of_boot(a)                                        ? " "
                               : pauses_agree(a, b, allowance, theirs->has_regions) ? "="
                                                                                    : DIFFERS);
    }
    bool are_same =
        print_table(theirs->has_regions ? _("Pauses, with the regions left in Survivor/Old/Humongous")
                                        : _("Collections, with the KB left in Eden/From/Old"),
                    left, signs, right);
    if (!signs->len) print_row(_("none"), "=", _("none"));
    return are_same;
}

static bool judge_collections(const RunOptions *options, const Program *program, const Observation *ours,
                              const Observation *theirs, GString *verdict) {
    if (java_command_lacks_heap(options)) {
        g_string_append(
            verdict, _("Collections were not compared, because HotSpot has no heap as small as this one."));
        return true;
    }
    bool has_archive = jdk_feature(&program->jdk) >= FIRST_JDK_WITH_ARCHIVED_HEAP &&
                       options->vm.heap.uses_shared_spaces && options->vm.heap.use_compressed_oops;
    uint64_t allowance =
        (has_archive ? ALLOWANCE_WITH_ARCHIVE : ALLOWANCE) + (theirs->has_plabs ? ALLOWANCE_FOR_PLABS : 0);
    g_autofree char *size = spell_size(allowance);
    bool are_same = compare_collections(ours, theirs, allowance);
    if (theirs->has_regions) {
        g_string_append(
            verdict, are_same
                         ? _("The pauses are the same, to within two regions.")
                         : _("The pauses DIFFER. G1 goes by measured time, so java repeats itself only with "
                             "a fixed -Xmn, and only if each marking is over before the next pause."));
        return are_same;
    }
    if (!are_same && theirs->has_plabs && options->vm.heap.parallel.is_adaptive) {
        g_string_append(verdict, _("The collections DIFFER. Adaptive sizing goes by measured time, so java "
                                   "repeats itself only with -XX:-UseAdaptiveSizePolicy."));
        return false;
    }
    g_string_append_printf(verdict,
                           are_same ? _("The collections are the same, to within %s.")
                                    : _("The collections DIFFER, in their kinds or by more than %s. Threads "
                                        "can do that, and so can an "
                                        "allocation that only just fits."),
                           size);
    return are_same;
}

int command_check(const Options *options, Error *error) {
    const RunOptions *run = &options->run;
    if (vm_is_textbook_model(run->vm.heap.collector)) {
        error_set_usage(error, _("java has no such collector to compare with. Leave out --collector."));
        return 1;
    }
    g_auto(Program) program = {0};
    g_auto(Observation) ours = observation_new(), theirs = observation_new();
    if (!program_prepare(run, &program, error) || !observe_jvmscope(run, &ours, error) ||
        !observe_java(run, &program, ours.streams[STREAM_IN], &theirs, error)) {
        return 1;
    }
    g_autoptr(GPtrArray) flags = java_command_options(run);
    g_ptr_array_add(flags, NULL);
    g_autofree char *flags_text = g_strjoinv(" ", (char **)flags->pdata);
    printf(_("Against java %s, with %s\n"), program.jdk.version, flags_text);

    bool is_same_output = compare_output(&ours, &theirs);
    g_autoptr(GString) verdict = g_string_new(NULL);
    bool are_same = judge_collections(run, &program, &ours, &theirs, verdict);
    printf("\n%s\n%s\n",
           is_same_output ? _("The output is the same.")
                          : _("The output DIFFERS. Clocks, random numbers, identity hashes and the order of "
                              "threads can do that."),
           verdict->str);
    return is_same_output && are_same ? 0 : 1;
}
