#include "export/progress.h"
#include "platform/files.h"
#include "platform/process.h"

#define WIPE_LINE "\r\033[K"

enum { BAR_WIDTH = 30, UPDATE_MICROSECONDS = 100 * 1000 };

Progress progress_start(void) {
    signals_hold_stop();
    return (Progress){.is_shown = is_terminal(STDERR_FILENO)};
}

bool progress_check(Error *error) {
    return !signals_have_stop() ||
           error_set(error, _("The recording was interrupted, so nothing has been written."));
}

bool progress_may_go_on(G_GNUC_UNUSED void *context, Error *error) {
    return progress_check(error);
}

void progress_clear(Progress *progress) {
    if (progress->has_line) fputs(WIPE_LINE, stderr);
    progress->has_line = false;
}

bool progress_is_due(const Progress *progress) {
    return progress->is_shown && g_get_monotonic_time() >= progress->next_time;
}

void progress_say(Progress *progress, const char *format, ...) {
    if (!progress_is_due(progress)) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, WIPE_LINE "%s", line);
    progress->has_line = true;
    progress->next_time = g_get_monotonic_time() + UPDATE_MICROSECONDS;
}

void progress_show_bar(Progress *progress, size_t done, size_t total) {
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++) bar[i] = i < BAR_WIDTH * done / total ? '#' : '-';
    progress_say(progress, _("Encoding [%s] %3zu%%  frame %zu of %zu"), bar, 100 * done / total, done, total);
}

void progress_show_run(Progress *progress, const Model *model) {
    if (model->phase != MODEL_AWAITING_INPUT) {
        g_autofree char *step = g_strdup_printf("%" PRIu64, model->step);
        progress_say(progress, _("Running the program: step %s"), step);
    } else {
        progress_ask_for_input(progress);
    }
}

void progress_ask_for_input(Progress *progress) {
    if (!progress->is_shown || progress->has_asked_for_input) return;
    progress_clear(progress);
    fputs(_("The program waits for input. Type it, and end it with Ctrl+D.\n"), stderr);
    progress->has_asked_for_input = true;
}
