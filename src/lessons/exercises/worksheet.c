#include "lessons/exercises/worksheet.h"

#include "lessons/exercises/pages.h"
#include "lessons/exercises/survey.h"
#include "lessons/lesson.h"
#include "lessons/markup.h"
#include "replay/program/files.h"

#include <time.h>

#define ENDING ".html"
#define LARGEST_KEY (64 * MB)

enum { MOST_SECONDS_IN_A_STEP = 10 }; /* of the processor's */

/* ---- The files ---- */

/* The user has not named it, so it may replace nothing but an earlier key. */
static OutputFile *open_key(const char *output, char *const *inputs, Error *error) {
    int stem = (int)(strlen(output) - strlen(ENDING));
    g_autofree char *name = g_strdup_printf("%.*s-key%s", stem, output, output + stem), *text = NULL;
    bool is_key = g_file_test(name, G_FILE_TEST_IS_REGULAR) && !g_file_test(name, G_FILE_TEST_IS_SYMLINK) &&
                  !files_is_larger(name, LARGEST_KEY) && g_file_get_contents(name, &text, NULL, NULL) &&
                  strstr(text, KEY_MARK);
    if (is_key || !g_file_test(name, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return output_file_new(name, inputs, error);
    error_set(error, _("The key would replace %s, which is not the key of a worksheet. Choose another name."),
              name);
    return NULL;
}

/* ---- The run ---- */

/* The limit on steps ends an endless program, but not an endless call into the JDK, which is one step. */
typedef struct {
    Progress progress;
    Session *session;
    bool is_surveying, is_stuck;
    uint64_t step;
    clock_t step_start;
} Watchdog;

static bool may_go_on(void *context, Error *error) {
    Watchdog *watchdog = context;
    const Model *model = session_model(watchdog->session);
    progress_show_run(&watchdog->progress, model);
    if (model->step != watchdog->step || model->phase == MODEL_STARTING ||
        model->phase == MODEL_AWAITING_INPUT) {
        watchdog->step = model->step;
        watchdog->step_start = clock();
    }
    if (!progress_check(error)) return false;
    watchdog->is_stuck =
        watchdog->is_surveying && (clock() - watchdog->step_start) / CLOCKS_PER_SEC >= MOST_SECONDS_IN_A_STEP;
    return !watchdog->is_stuck;
}

static GPtrArray *pick_exercises(Watchdog *watchdog, GPtrArray *found, size_t count, Error *error) {
    const RunOptions *run = session_options(watchdog->session);
    watchdog->is_surveying = true;
    if (!survey_run(watchdog->session, found, error) && !watchdog->is_stuck) return NULL;
    watchdog->is_surveying = false;
    if (found->len) return survey_pick(found, run->vm.seed, count);
    g_autofree char *title = run_options_title(run);
    error_set(error, _("The run of %s ends before it has done anything to ask about. Give main some work."),
              title);
    return NULL;
}

bool worksheet_write(const RunOptions *run, const PictureOptions *picture, const WorksheetOptions *options,
                     const char *output, Error *error) {
    if (!output || !is_page_name(output))
        return error_set_usage(
            error, _("A worksheet is a web page, so it needs a file that ends in .html: add -o sheet.html."));
    g_auto(GStrv) inputs = output_file_inputs(run);
    g_autoptr(OutputFile) sheet_file = output_file_new(output, inputs, error);
    g_autoptr(OutputFile) key_file = sheet_file ? open_key(output, inputs, error) : NULL;
    if (!key_file) return false;
    if (g_str_equal(sheet_file->path, key_file->path))
        return error_set(error, _("%s is a link to its own key. Choose another name."), output);

    RunOptions harmless = *run;
    harmless.vm.file_access.writes_to_memory = true;
    if (run->vm.max_steps == UINT64_MAX) harmless.vm.max_steps = LESSON_MOST_STEPS;
    Watchdog watchdog = {.progress = progress_start()};
    g_autoptr(Screen) screen = screen_new(picture, error);
    if (!screen) return false;
    g_autoptr(Session) session = watchdog.session =
        session_new(&harmless, (SessionSetup){.may_go_on = may_go_on, .context = &watchdog});
    size_t count = options->question_count ? (size_t)options->question_count : WORKSHEET_USUAL_QUESTIONS;
    g_autoptr(GPtrArray) found = survey_findings_new(),
                         picked = pick_exercises(&watchdog, found, count, error);
    g_autoptr(GString) sheet = g_string_new(NULL), key = g_string_new(NULL);
    bool is_made = picked && worksheet_put_pages(&(Worksheet){session, screen, picked, options->is_exam},
                                                 sheet, key, error);
    progress_clear(&watchdog.progress);
    if (!is_made || !markup_save(key, key_file, error) || !markup_save(sheet, sheet_file, error))
        return false;
    if (watchdog.progress.is_shown)
        fprintf(stderr,
                ngettext("Wrote %s with %u question, and its key, %s.\n",
                         "Wrote %s with %u questions, and its key, %s.\n", picked->len),
                sheet_file->name, picked->len, key_file->name);
    return true;
}
