/* jvmscope record: a still or a film of the window, or the run itself, as a file. It needs no display. */
#include "app/commands.h"
#include "app/record/export.h"
#include "app/record/ffmpeg.h"
#include "app/record/shooting.h"
#include "app/record/taping.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define PATIENCE_SECONDS 15.0

static void show_frame(void *progress, size_t done, size_t total) {
    progress_show_bar(progress, done, total);
}

static void report_success(Progress *progress, const Film *film, const OutputFile *file) {
    progress_clear(progress);
    if (progress->is_shown && film->length > 0)
        fprintf(stderr, _("Wrote %s, which plays for %.1f seconds.\n"), file->name, film->length);
}

int command_record(const Options *options, Error *error) {
    g_auto(Progress) progress = progress_start();
    if (!ffmpeg_check_for(options->record.format, error)) return 1;
    g_autoptr(OutputFile) file = output_file_new(options->output, error);
    if (file && options->record.format == FORMAT_JVMS) return !tape(options, file, &progress, error);
    g_autoptr(Screen) screen = file ? screen_new(options, error) : NULL;
    if (!screen) return 1;

    bool has_own_limit = options->vm.max_steps != UINT64_MAX;
    g_autoptr(Film) film = shoot(screen, &progress, has_own_limit ? INFINITY : PATIENCE_SECONDS, error);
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
