#include "lessons/publish.h"

#include "export/encode.h"
#include "export/ffmpeg.h"
#include "export/record.h"
#include "lessons/course.h"
#include "lessons/handout.h"
#include "lessons/markup.h"
#include "lessons/slides.h"
#include "lessons/slideshow.h"
#include "replay/program/files.h"

#include <zlib.h>

/* ---- Films and stills ---- */

/* Films and stills of a lesson go at the pace of a reader. */

/* A Chinese character has three bytes, and takes about as long to read as three letters. */
#define BYTES_READ_PER_SECOND 18.0

/* In seconds. */
#define LOOKING_TIME 2.0
#define THINKING_TIME 4.0
#define MOTION_TIME 0.6
#define MOTION_SHARE 0.8 /* of a beat */

typedef struct {
    const Script *script;
    Screen *screen;
    const RecordOptions *record;
    Routes routes;
} LessonFilming;

static double reading_seconds(const char *text) {
    return text ? (double)strlen(text) / BYTES_READ_PER_SECOND : 0;
}

static void film_page(LessonFilming *filming, Film *film, size_t slide) {
    const Lesson *lesson = filming->script->lesson;
    Picture *picture = picture_of_page(filming->screen, filming->script, slide, (Slide){0});
    film_add(film, filming->screen, picture, UINT64_MAX - 1, MOTION_TIME);
    film->length += LOOKING_TIME + reading_seconds(phrase_text(slide ? lesson->recap : lesson->summary));
}

static double seconds_for(const Script *script, Beat beat) {
    if (beat.ahead) return script_beat_seconds(script, beat.slide);
    g_auto(Words) words = script_words(script, beat.slide - 1);
    const Stop *stop = &script->lesson->stops[beat.slide - 1];
    double more =
        reading_seconds(words.heading) + reading_seconds(words.text) + (stop_image(stop) ? THINKING_TIME : 0);
    if (stop->asking && stop_is_answered_later(stop->asking)) more += reading_seconds(words.asked);
    for (size_t i = 0; i < stop->distractor_count; i++)
        more += reading_seconds(phrase_text(stop->distractors[i].text));
    return LOOKING_TIME + more + reading_seconds(words.answer) + reading_seconds(words.correction) +
           reading_seconds(words.caption) + reading_seconds(words.question) +
           (words.question ? THINKING_TIME : 0);
}

static bool film_beat(LessonFilming *filming, Film *film, Beat beat, Error *error) {
    Routes *routes = &filming->routes;
    if (!routes_reach(routes, filming->script, beat, error)) return false;
    double seconds = seconds_for(filming->script, beat);
    Picture *picture = picture_of_stop(filming->screen, filming->script, beat, routes->sessions, (Slide){0});
    film_add(film, filming->screen, picture, script_step_at(filming->script, beat, SIDE_OWN),
             MIN(MOTION_TIME, MOTION_SHARE * seconds));
    film->length += seconds;
    return !film_is_full(film) ||
           error_set(
               error,
               _("The lesson is too long for a film, which may play for %d minutes and have %d different "
                 "pictures. Split it, or export a page."),
               FILM_MOST_SECONDS / 60, FILM_MOST_SHOTS);
}

static bool film_stop(LessonFilming *filming, Film *film, size_t slide, Error *error) {
    Beat beat = script_first_beat(filming->script, slide);
    if (format_is_still(filming->record->format)) beat.ahead = 0;
    do {
        if (!film_beat(filming, film, beat, error)) return false;
    } while (beat.ahead-- > 0);
    return true;
}

/* The slides from `first` to `last`, with the way to each unless they are stills. */
static Film *film_slides(LessonFilming *filming, size_t first, size_t last, Error *error) {
    g_autoptr(Film) film = film_new(filming->screen, filming->record->format);
    for (size_t slide = first; slide <= last; slide++) {
        if (!script_is_stop(filming->script, slide))
            film_page(filming, film, slide);
        else if (!film_stop(filming, film, slide, error))
            return NULL;
    }
    return g_steal_pointer(&film);
}

/* ---- Files ---- */

static OutputFile *open_output(const char *name, const Lesson *lesson, Error *error) {
    g_auto(GStrv) inputs = NULL;
    option_list_add(&inputs, lesson->file->path);
    g_autofree char **pictures = (char **)g_hash_table_get_keys_as_array(lesson->images, NULL);
    option_list_extend(&inputs, pictures);
    for (size_t i = 0; i < lesson->run_count; i++) {
        g_auto(RunOptions) run = {0};
        if (!lesson_run_options(&lesson->runs[i], SIDE_OWN, NULL, &run, error)) return NULL;
        g_auto(GStrv) of_run = output_file_inputs(&run);
        option_list_extend(&inputs, of_run);
    }
    return output_file_new(name, inputs, error);
}

/* talk.png becomes talk-00.png, talk-01.png and so on. */
static char *numbered_name(const char *name, size_t number) {
    const char *ending = strrchr(name, '.');
    return g_strdup_printf("%.*s-%02zu%s", (int)(ending - name), name, number, ending);
}

static bool write_slides(LessonFilming *filming, size_t first, size_t last, OutputFile *file,
                         Progress *progress, Error *error) {
    g_autoptr(Film) film = film_slides(filming, first, last, error);
    return film && export_to_file(film, filming->record->format, filming->screen, file, progress, error);
}

static bool write_stills(LessonFilming *filming, Progress *progress, Error *error) {
    for (size_t slide = 0; slide <= filming->script->lesson->stop_count + 1; slide++) {
        g_autofree char *name = numbered_name(filming->record->output, slide);
        g_autoptr(OutputFile) file = open_output(name, filming->script->lesson, error);
        if (!file || !write_slides(filming, slide, slide, file, progress, error)) return false;
    }
    return true;
}

static bool publish_pictures(Script *script, PictureOptions picture, const char *output, size_t slide,
                             Error *error) {
    RecordOptions record = {.output = output};
    if (!record_options_settle(&record, &picture, error) || !ffmpeg_check_for(record.format, error))
        return false;
    g_autoptr(OutputFile) file = open_output(output, script->lesson, error);
    g_auto(Progress) progress = progress_start();
    g_autoptr(Screen) screen = file ? screen_new(&picture, error) : NULL;
    if (!screen || !dry_run_lesson(&(DryRun){script, .may_go_on = progress_may_go_on}, error)) return false;
    LessonFilming filming = {script, screen, .record = &record};
    size_t last = slide ? slide : script->lesson->stop_count + 1;
    bool is_written = !slide && format_is_still(record.format)
                          ? write_stills(&filming, &progress, error)
                          : write_slides(&filming, slide, last, file, &progress, error);
    routes_clear(&filming.routes);
    return is_written;
}

/* ---- Pages ---- */

/* Writes en.html or zh.html into the folder. Free its path with g_free. */
static char *write_translation(const Handout *handout, const char *folder, Language language, Error *error) {
    g_autofree char *path = g_strdup_printf("%s/%s.html", folder, language_code(language));
    g_autoptr(OutputFile) file = open_output(path, handout->script->lesson, error);
    Language own = language_current();
    language_set(language);
    g_autoptr(GString) text = file ? handout_begin(handout, error) : NULL;
    language_set(own);
    return text && handout_end_plainly(text, error) && markup_save(text, file, error) ? g_steal_pointer(&path)
                                                                                      : NULL;
}

/* The site fetches en.bin in place of en.html. It is a tenth of the size, and a file host may not compress.
 */
static bool write_deflated_copy(const char *path, Error *error) {
    g_autoptr(GBytes) page = files_read(path, error);
    if (!page) return false;
    uLongf size = compressBound(g_bytes_get_size(page));
    g_autofree Bytef *data = g_malloc(size);
    compress(data, &size, g_bytes_get_data(page, NULL), g_bytes_get_size(page));
    g_autoptr(GBytes) deflated = g_bytes_new_static(data, size);
    g_autofree char *name = g_strdup_printf("%.*s.bin", (int)(strrchr(path, '.') - path), path);
    return output_file_save(name, deflated, error);
}

/* The user has not named the files that go into it, so none but an earlier pack's may be replaced. */
static bool prepare_folder(const char *name, Error *error) {
    g_autofree char *pack = g_build_filename(name, PACK_FILE, NULL);
    g_autoptr(GPtrArray) entries = files_list(name);
    if (entries->len && !g_file_test(pack, G_FILE_TEST_EXISTS))
        return error_set(
            error, _("%s has other files in it, and a lesson needs a folder of its own. Name a new one."),
            name);
    return g_mkdir_with_parents(name, 0777) == 0 ||
           error_set(error, _("Cannot make the folder %s: %s."), name, g_strerror(errno));
}

static bool publish_folder(Script *script, Handout handout, const char *name, Error *error) {
    if (!prepare_folder(name, error)) return false;
    g_autofree char *folder = g_canonicalize_filename(name, NULL);
    g_auto(Progress) progress = progress_start();
    g_auto(GStrv) pack = handout.pack = pack_write(script, folder, error);
    for (Language language = 0; pack && language < LANGUAGE_COUNT; language++) {
        g_autofree char *address =
            handout.following
                ? g_strdup_printf("../%s/%s.html", handout.following->name, language_code(language))
                : NULL;
        handout.following_address = address;
        g_autofree char *path = write_translation(&handout, folder, language, error);
        if (!path || !write_deflated_copy(path, error)) return false;
    }
    return pack;
}

static GString *page_with_player(Script *script, Handout handout, Error *error) {
    g_auto(PageFolder) folder = page_folder_new(error);
    g_auto(GStrv) pack = handout.pack = folder.path ? pack_write(script, folder.path, error) : NULL;
    if (!pack) return NULL;
    g_auto(GStrv) files = g_strdupv(pack);
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        if (language == language_current()) continue;
        g_autofree char *path = write_translation(&handout, folder.path, language, error);
        if (!path) return NULL;
        option_list_add(&files, path);
    }
    g_autoptr(GString) text = handout_begin(&handout, error);
    return text && handout_end_with_player(text, files, error) ? g_steal_pointer(&text) : NULL;
}

static GString *plain_page(Script *script, Handout handout, Error *error) {
    if (!dry_run_lesson(&(DryRun){script, .may_go_on = progress_may_go_on}, error)) return NULL;
    g_autoptr(GString) text = handout_begin(&handout, error);
    return text && handout_end_plainly(text, error) ? g_steal_pointer(&text) : NULL;
}

/* A page that is named after its lesson expects the next one beside it, named likewise. */
static bool publish_page(Script *script, Handout handout, const char *output, Error *error) {
    g_autoptr(OutputFile) file = open_output(output, script->lesson, error);
    if (!file) return false;
    g_autofree char *stem = files_stem(output);
    g_autofree char *address = handout.following && g_str_equal(stem, script->lesson->name)
                                   ? g_strconcat(handout.following->name, ".html", NULL)
                                   : NULL;
    handout.following_address = address;
    g_auto(Progress) progress = progress_start();
    bool has_player = page_has_player();
    g_autoptr(GString) text = (has_player ? page_with_player : plain_page)(script, handout, error);
    if (!text || !markup_save(text, file, error)) return false;
    if (!has_player && progress.is_shown)
        fprintf(stderr,
                _("%s has still pictures. After 'make web', a page also plays and explores its program.\n"),
                output);
    return true;
}

/* ---- Any format ---- */

static bool is_picture(const char *name) {
    for (FileFormat format = 0; format < FORMAT_COUNT; format++)
        if (files_has_ending(name, format_info(format)->ending)) return format != FORMAT_JVMS;
    return false;
}

bool lesson_publish(const Lesson *lesson, Course course, const char *jdk, PictureOptions picture,
                    const char *output, size_t slide, Error *error) {
    g_autoptr(Script) script = script_new(lesson, jdk);
    bool is_folder = g_str_has_suffix(output, "/");
    if (is_folder || is_page_name(output)) {
        if (slide)
            return error_set_usage(error,
                                   _("A page holds the whole lesson. Leave out --stop, or export an SVG."));
        picture.is_film = true;
        g_autoptr(Lesson) following = course_following(lesson, course);
        Handout handout = {script, &picture, .following = following};
        return (is_folder ? publish_folder : publish_page)(script, handout, output, error);
    }
    if (is_picture(output)) return publish_pictures(script, picture, output, slide, error);
    return error_set_usage(
        error, _("The name %s does not tell a format. End it in .html, .mp4, .gif, .webm, .png or .svg."),
        output);
}
