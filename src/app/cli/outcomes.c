/* jvmscope outcomes */
#include "model/explain/outcomes.h"
#include "app/cli/commands.h"
#include "export/progress.h"
#include "model/json/outcomes.h"
#include "platform/files.h"
#include "platform/process.h"
#include "vm/outcomes/search.h"

#define LARGEST_INPUT (16 * MB)

enum { MOST_SHOWN = 40, MOST_LINES = 24, WIDEST_CELL = 40 };

/* ---- While it searches ---- */

static _Atomic bool is_interrupted;

static void note_interrupt(G_GNUC_UNUSED int number) {
    is_interrupted = true;
}

typedef struct {
    Progress progress;
    Error error;
} Waiting;

static bool show_progress(void *context, const Outcomes *outcomes) {
    Waiting *waiting = context;
    if (progress_is_due(&waiting->progress)) {
        g_autofree char *verdict = outcomes_verdict(outcomes);
        g_autofree char *count = finding_count_text(FINDING_OUTPUT, outcomes->findings[FINDING_OUTPUT]->len);
        progress_say(&waiting->progress, _("%s %s. Ctrl+C ends the search."), verdict, count);
    }
    return !is_interrupted && !waiting->error.message;
}

static GBytes *read_input(void *context) {
    Waiting *waiting = context;
    if (is_terminal(STDIN_FILENO)) progress_ask_for_input(&waiting->progress);
    GByteArray *input = g_byte_array_new();
    uint8_t chunk[4096];
    for (int64_t count;
         input->len <= LARGEST_INPUT &&
         (count = HOST_CALL(CALL_READ, STDIN_FILENO, .answer = chunk, .room = sizeof chunk)) > 0;)
        g_byte_array_append(input, chunk, (guint)count);
    if (input->len > LARGEST_INPUT)
        error_set(&waiting->error,
                  _("A search keeps the program's input, and this one is larger than %zu MB."),
                  LARGEST_INPUT / MB);
    return g_byte_array_free_to_bytes(input);
}

/* ---- The report ---- */

static void print_output(const char *output, const char *prefix) {
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    guint count = g_strv_length(lines) - g_str_has_suffix(output, "\n");
    for (guint i = 0; i < count; i++) {
        if (i == MOST_LINES / 2 && count > MOST_LINES + 1) {
            printf("%s…\n", prefix);
            i = count - MOST_LINES / 2;
        }
        printf("%s%s\n", prefix, lines[i]);
    }
}

static void print_schedule(const SearchFinding *finding) {
    g_autofree char *remark = finding_remark(finding);
    printf("  --schedule %s%s%s\n", finding->schedule, remark ? "  " : "", remark ? remark : "");
}

static void print_finding(const SearchFinding *finding) {
    g_autofree char *subject = finding_subject(finding);
    print_schedule(finding);
    if (subject) printf("    %s\n", subject);
    for (guint i = 0; i < finding->threads->len; i++) {
        g_autofree char *text = thread_note_text(&g_array_index(finding->threads, ThreadNote, i));
        printf("    %s\n", text);
    }
    if (finding->kind == FINDING_OUTPUT && !*finding->output) printf("    %s\n", _("(nothing)"));
    if (finding->kind != FINDING_RACE && finding->kind != FINDING_EXCEPTION)
        print_output(finding->output, "    | ");
}

/* 0 unless each is one short line of ASCII, and so fits a column. */
static int column_width(const GPtrArray *outputs) {
    size_t width = 0;
    for (guint i = 0; i < outputs->len; i++) {
        const char *output = ((const SearchFinding *)outputs->pdata[i])->output;
        size_t length = strcspn(output, "\n");
        if (!length || length > WIDEST_CELL || strlen(output) != length + 1 || !g_str_is_ascii(output))
            return 0;
        width = MAX(width, length);
    }
    return (int)width;
}

static void print_findings(FindingKind kind, const GPtrArray *list) {
    g_autofree char *title = finding_count_text(kind, list->len);
    printf("%s\n", title);
    int width = kind == FINDING_OUTPUT ? column_width(list) : 0;
    for (guint i = 0; i < MIN(list->len, MOST_SHOWN); i++) {
        const SearchFinding *finding = list->pdata[i];
        if (width) printf("  %-*.*s  ", width, (int)strlen(finding->output) - 1, finding->output);
        (width ? print_schedule : print_finding)(finding);
    }
    if (list->len > MOST_SHOWN) printf("  %s\n", _("… and more, which --json lists."));
    putchar('\n');
}

static void print_report(const Outcomes *outcomes) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (outcomes->findings[kind]->len) print_findings(kind, outcomes->findings[kind]);
    g_autofree char *verdict = outcomes_verdict(outcomes);
    g_auto(GStrv) caveats = outcomes_caveats(outcomes);
    puts(verdict);
    for (char **caveat = caveats; *caveat; caveat++) puts(*caveat);
    if (outcomes->memory_model == MEMORY_SEQUENTIAL && outcomes->findings[FINDING_RACE]->len)
        puts(_("With a data race, a real JVM may do more than this. --memory java searches for that too."));
}

int command_outcomes(const Options *options, Error *error) {
    if (options->run.vm.schedule) return !option_refuse("--schedule", "outcomes", error);
    g_auto(Program) program = {0};
    if (!program_prepare(&options->run, &program, error)) return 1;
    VmOptions vm_options = program_vm_options(&program, &options->run);
    Waiting waiting = {.progress.is_shown = is_terminal(STDERR_FILENO)};
    SearchSetup setup = {.most_seconds =
                             options->search_seconds ? options->search_seconds : DEFAULT_SEARCH_SECONDS,
                         .may_go_on = show_progress,
                         .read_input = read_input,
                         .context = &waiting};
    signals_catch_stop(note_interrupt);
    g_autoptr(Outcomes) outcomes = outcomes_search(&vm_options, &setup, error);
    progress_clear(&waiting.progress);
    if (waiting.error.message) error_set(error, "%s", waiting.error.message);
    error_clear(&waiting.error);
    if (error->message) return 1;
    g_autofree char *json = options->prints_json ? json_print(json_of_outcomes(outcomes)) : NULL;
    if (json)
        puts(json);
    else
        print_report(outcomes);
    return 0;
}
