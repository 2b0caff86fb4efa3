/* jvmscope record: a still or a film of the window, or the run itself, as a file. It needs no display. */
#include "app/commands.h"
#include "app/record/export.h"
#include "app/record/ffmpeg.h"
#include "app/record/shooting.h"
#include "app/record/taping.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define MOST_UNATTENDED_SECONDS 60.0

/* On a terminal the user sees the progress and can stop it. A script must not wait for an endless program. */
static double time_limit(const Options *options, const Progress *progress) {
    const Point *last = format_is_still(options->record.format) ? &options->at : &options->to;
    bool is_sure_to_end = options->program_kind == PROGRAM_RECORDING || options->vm.max_steps != UINT64_MAX ||
                          last->kind == POINT_STEP;
    return is_sure_to_end || progress->is_shown ? INFINITY : MOST_UNATTENDED_SECONDS;
}

static void show_frame(void *progress, size_t done, size_t total) {
    progress_show_bar(progress, done, total);
}

static void report_success(Progress *progress, const Film *film, const OutputFile *file) {
    progress_clear(progress);
    if (progress->is_shown && film->length > 0)
        fprintf(stderr, _("Wrote %s, which plays for %.1f seconds.\n"), file->name, film->length);
}

int command_record(const Options *options, Error *error) {
    if (!ffmpeg_check_for(options->record.format, error)) return 1;
    g_autoptr(GPtrArray) inputs = output_file_inputs(options);
    g_autoptr(OutputFile) file = output_file_new(options->output, inputs, error);
    if (!file) return 1;
    g_auto(Progress) progress = progress_start();
    if (options->record.format == FORMAT_JVMS) return !tape(options, file, &progress, error);
    g_autoptr(Screen) screen = screen_new(options, error);
    if (!screen) return 1;

    g_autoptr(Film) film = shoot(screen, &progress, time_limit(options, &progress), error);
    if (!film) return 1;
    Export export = {.film = film,
                     .format = options->record.format,
                     .keeps_fps = options->record.fps != 0,
                     .fonts = screen->fonts,
                     .file = file,
                     .may_go_on = progress_check,
                     .on_frame = show_frame,
                     .context = &progress};
    if (!export_run(&export, error) || !progress_check(error) || !output_file_finish(file, error)) return 1;
    report_success(&progress, film, file);
    return 0;
}
