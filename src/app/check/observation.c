#include "app/check/observation.h"

#include "app/java_command.h"
#include "app/program/files.h"
#include "app/time/source.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define RING_SIZE (1 * MB)
enum { SIGNAL_STATUS_BASE = 128, PRIVATE_FILE = 0600 };

Observation observation_new(void) {
    return (Observation){.streams = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)},
                         .pauses = g_array_new(FALSE, TRUE, sizeof(Pause))};
}

void observation_clear(Observation *observation) {
    for (Stream stream = STREAM_IN; stream <= STREAM_ERR; stream++)
        g_string_free(observation->streams[stream], TRUE);
    g_array_unref(observation->pauses);
}

static Pause *pause_at(Observation *observation, guint number) {
    if (number >= observation->pauses->len) g_array_set_size(observation->pauses, number + 1);
    return &g_array_index(observation->pauses, Pause, number);
}

/* ---- jvmscope ---- */

static void note_collection(Observation *ours, const CollectedEvent *collected) {
    const Collection *collection = &collected->collection;
    Pause *pause = pause_at(ours, collection->number);
    g_snprintf(pause->title, sizeof pause->title, "%s (%s)", collection_kind_name(collection->kind),
               collection_cause_name(collection->cause));
    pause->has_spaces = true;
    pause->after = collected->after;
    bool follows_young = collection->reason >= FULL_YOUNG_SKIPPED && collection->reason <= FULL_OLD_GREW;
    if (follows_young) pause[-1].has_spaces = false;
}

/* Gives false at the end. `shown` is how much of the output has been shown to someone who has to type. */
static bool note_event(Observation *ours, const Event *event, size_t *shown) {
    if (event->type == EVENT_OUTPUT)
        g_string_append_len(ours->streams[event->output.stream], (const char *)event->tail.data,
                            (gssize)event->tail.size);
    if (event->type == EVENT_COLLECTED) note_collection(ours, &event->collected);
    if (event->type == EVENT_SPACE && event->space.space == SPACE_RUNTIME)
        ours->runtime_bytes = event->space.used;
    if (event->type == EVENT_INPUT && isatty(STDIN_FILENO)) {
        fputs(ours->streams[STREAM_OUT]->str + *shown, stderr);
        *shown = ours->streams[STREAM_OUT]->len;
    }
    return event->type != EVENT_END;
}

bool observe_jvmscope(const Options *options, Observation *ours, Error *error) {
    Options without_effects = *options;
    without_effects.vm.is_quiet = true;
    without_effects.vm.file_access.writes_to_memory = true;
    Origin *origin = origin_new(&without_effects, RING_SIZE, false);
    Source *source = source_new(origin);
    source_skip(source, SKIP_TO_END);
    Event event;
    size_t shown = 0;
    while (!source_next(source, NULL, &event, G_USEC_PER_SEC) || note_event(ours, &event, &shown)) {
    }
    source_free(source);
    ours->status = event.end.exit_status;
    if (event.end.reason == END_FAILED) {
        *error = origin->error;
        origin->error = (Error){0};
    } else if (event.end.reason != END_FINISHED && event.end.reason != END_EXITED) {
        error_set(error, _("The program did not come to its end here, so there is nothing to compare. "
                           "'jvmscope run' says why."));
    }
    origin_free(origin);
    return !error->message;
}

/* ---- java ---- */

static uint64_t number_at(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return g_ascii_strtoull(digits, NULL, 10);
}

static void read_log_line(Observation *theirs, const GRegex *fact, const char *line) {
    if (!g_str_has_prefix(line, "GC(")) return;
    Pause *pause = pause_at(theirs, (guint)g_ascii_strtoull(line + strlen("GC("), NULL, 10));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(fact, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *space = g_match_info_fetch(match, 1), *title = g_match_info_fetch(match, 4);
        if (!*space) {
            g_strlcpy(pause->title, title, sizeof pause->title);
            continue;
        }
        Usage *usage = *space == 'E'   ? &pause->after.eden
                       : *space == 'F' ? &pause->after.from
                                       : &pause->after.old;
        *usage = (Usage){number_at(match, 2) * KB, number_at(match, 3) * KB};
        pause->has_spaces = true;
    }
}

static GPtrArray *java_words(const Options *options, const Program *program, const char *log) {
    GPtrArray *words = java_command_options(options);
    g_ptr_array_insert(words, 0, g_build_filename(program->jdk.home, "bin", "java", NULL));
    g_ptr_array_insert(words, 1, g_strdup("-XX:-PrintWarnings"));
    g_ptr_array_insert(words, 2, g_strdup("-Xlog:disable"));
    g_ptr_array_add(words, g_strdup_printf("-Xlog:gc,gc+heap:file=\"%s\":none:filecount=0", log));
    const char *const launch[] = {"-Dfile.encoding=UTF-8", program->main_class ? "-cp" : "-jar",
                                  program->class_path, program->main_class};
    for (size_t i = 0; i < G_N_ELEMENTS(launch) && launch[i]; i++)
        g_ptr_array_add(words, g_strdup(launch[i]));
    for (char **word = options->vm.arguments; word && *word; word++) g_ptr_array_add(words, g_strdup(*word));
    g_ptr_array_add(words, NULL);
    return words;
}

/* The files are those of the three streams, and then the log. */
static bool run_java(char **words, char *const *files, int *status, Error *error) {
    int streams[STREAM_ERR + 1];
    for (Stream stream = STREAM_IN; stream <= STREAM_ERR; stream++)
        streams[stream] = open(files[stream], O_RDWR | O_CREAT | O_CLOEXEC, PRIVATE_FILE);
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) environment = jdk_plain_environment();
    GPid child;
    if (g_spawn_async_with_fds(NULL, words, environment, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child,
                               streams[STREAM_IN], streams[STREAM_OUT], streams[STREAM_ERR], &failure)) {
        waitpid(child, status, 0);
        *status = WIFEXITED(*status) ? WEXITSTATUS(*status) : SIGNAL_STATUS_BASE + WTERMSIG(*status);
    }
    for (Stream stream = STREAM_IN; stream <= STREAM_ERR; stream++) close(streams[stream]);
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
    g_autoptr(GRegex) fact = g_regex_new(
        "(Eden|From|Tenured): \\d+K\\(\\d+K\\)->(\\d+)K\\((\\d+)K\\)|Pause (\\w+ \\(.*\\)) \\d+M->", 0, 0,
        NULL);
    g_autofree char *log = NULL;
    g_auto(GStrv) lines =
        g_file_get_contents(files[STREAM_ERR + 1], &log, NULL, NULL) ? g_strsplit(log, "\n", -1) : NULL;
    for (char **line = lines; line && *line; line++) read_log_line(theirs, fact, *line);
}

bool observe_java(const Options *options, const Program *program, const GString *input, Observation *theirs,
                  Error *error) {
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
