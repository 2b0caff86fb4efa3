#include "app/lesson/publishing.h"

#include "app/lesson/filming.h"
#include "app/lesson/page.h"
#include "app/lesson/rehearsal.h"
#include "app/record/export.h"
#include "app/record/ffmpeg.h"
#include "app/record/progress.h"
#include "app/record/record_options.h"

static bool has_ending(const char *name, const char *ending) {
    const char *own = strrchr(name, '.');
    return own && g_ascii_strcasecmp(own, ending) == 0;
}

static OutputFile *open_output(const char *name, const Lesson *lesson, const Options *options, Error *error) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(inputs, g_strdup(lesson->file->path));
    for (size_t i = 0; i < lesson->run_count; i++) {
        g_auto(Options) run = {0};
        if (!run_options(&lesson->runs[i], SIDE_OWN, options, &run, error)) return NULL;
        g_ptr_array_extend_and_steal(inputs, output_file_inputs(&run));
    }
    return output_file_new(name, inputs, error);
}

/* ---- A page ---- */

static bool publish_page(const Lesson *lesson, const Options *options, Error *error) {
    g_autoptr(OutputFile) file = open_output(options->output, lesson, options, error);
    g_auto(Progress) progress = progress_start();
    g_autoptr(GBytes) page = file ? lesson_page(lesson, options, error) : NULL;
    return page && output_file_write(file, page, error) && output_file_finish(file, error);
}

/* ---- Films and stills ---- */

static void show_frame(void *progress, size_t done, size_t total) {
    progress_show_bar(progress, done, total);
}

static bool write_film(const Film *film, const Screen *screen, OutputFile *file, Progress *progress,
                       Error *error) {
    const RecordOptions *record = &screen->options->record;
    Export export = {film, record->format, record->fps != 0, screen->fonts,
                     file, progress_check, show_frame,       progress};
    return export_run(&export, error) && progress_check(error) && output_file_finish(file, error);
}

/* talk.png becomes talk-00.png, talk-01.png and so on. */
static char *numbered_name(const char *name, size_t number) {
    const char *ending = strrchr(name, '.');
    return g_strdup_printf("%.*s-%02zu%s", (int)(ending - name), name, number, ending);
}

static bool write_stills(Filming *filming, Progress *progress, Error *error) {
    for (size_t slide = 0; slide <= filming->script->lesson->stop_count + 1; slide++) {
        g_autofree char *name = numbered_name(filming->screen->options->output, slide);
        g_autoptr(OutputFile) file =
            open_output(name, filming->script->lesson, filming->screen->options, error);
        g_autoptr(Film) film = file ? film_slides(filming, slide, slide, error) : NULL;
        if (!film || !write_film(film, filming->screen, file, progress, error)) return false;
    }
    return true;
}

static bool may_go_on(G_GNUC_UNUSED void *context, Error *error) {
    return progress_check(error);
}

static bool publish_pictures(const Lesson *lesson, const Options *options, size_t slide, Error *error) {
    if (!ffmpeg_check_for(options->record.format, error)) return false;
    g_autoptr(OutputFile) file = open_output(options->output, lesson, options, error);
    g_auto(Progress) progress = progress_start();
    g_autoptr(Screen) screen = file ? screen_new(options, error) : NULL;
    g_autoptr(Script) script = script_new(lesson);
    if (!screen || !rehearse(&(Rehearsal){script, options, .may_go_on = may_go_on}, error)) return false;
    g_auto(Filming) filming = {.script = script, .screen = screen};
    if (!slide && format_is_still(options->record.format)) return write_stills(&filming, &progress, error);
    g_autoptr(Film) film = film_slides(&filming, slide, slide ? slide : lesson->stop_count + 1, error);
    return film && write_film(film, screen, file, &progress, error);
}

/* ---- Any format ---- */

static bool is_picture(const char *name) {
    static const FileFormat formats[] = {FORMAT_MP4, FORMAT_GIF, FORMAT_WEBM, FORMAT_PNG, FORMAT_SVG};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (has_ending(name, format_info(formats[i])->ending)) return true;
    return false;
}

bool lesson_publish(const Lesson *lesson, const Options *options, size_t slide, Error *error) {
    if (has_ending(options->output, ".html"))
        return slide ? error_set_usage(
                           error, _("A page holds the whole lesson. Leave out --stop, or export an SVG."))
                     : publish_page(lesson, options, error);
    if (!is_picture(options->output))
        return error_set_usage(
            error, _("The name %s does not tell a format. End it in .html, .mp4, .gif, .webm, .png or .svg."),
            options->output);
    Options settled = *options;
    return record_options_settle(&settled, error) && publish_pictures(lesson, &settled, slide, error);
}
