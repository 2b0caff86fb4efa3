#include "app/lesson/filming.h"

#include "app/lesson/slides.h"
#include "app/record/progress.h"
#include "app/record/record_options.h"

/* A Chinese character has three bytes, and takes about as long to read as three letters. */
#define BYTES_READ_PER_SECOND 18.0

/* In seconds. */
#define LOOKING_TIME 2.0
#define THINKING_TIME 4.0
#define MOTION_TIME 0.6
#define MOTION_SHARE 0.8 /* of a beat */

enum { WORK_MICROSECONDS = 100 * 1000 };

static double reading_seconds(const char *text) {
    return text ? (double)strlen(text) / BYTES_READ_PER_SECOND : 0;
}

static void film_page(Filming *filming, Film *film, size_t slide) {
    const Lesson *lesson = filming->script->lesson;
    Picture *picture = picture_of_page(filming->screen, filming->script, slide, (Slide){0});
    film_add(film, filming->screen, picture, UINT64_MAX - 1, MOTION_TIME);
    film->length += LOOKING_TIME + reading_seconds(phrase_text(slide ? lesson->recap : lesson->summary));
}

static double seconds_for(const Script *script, Beat beat) {
    if (beat.ahead) return script_beat_seconds(script, beat.slide);
    g_auto(Words) words = script_words(script, beat.slide - 1);
    return LOOKING_TIME + reading_seconds(words.answer) + reading_seconds(words.correction) +
           reading_seconds(words.caption) + reading_seconds(words.question) +
           (words.question ? THINKING_TIME : 0);
}

static bool film_beat(Filming *filming, Film *film, Beat beat, Error *error) {
    Journey *journey = &filming->journey;
    if (!journey_head_for(journey, filming->script, filming->screen->options, beat, error)) return false;
    do {
        if (!progress_check(error)) return false;
    } while (!journey_work(journey, WORK_MICROSECONDS, error));
    if (error->message) return false;
    double seconds = seconds_for(filming->script, beat);
    Picture *picture = picture_of_stop(filming->screen, filming->script, beat, journey->sessions, (Slide){0});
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

static bool film_stop(Filming *filming, Film *film, size_t slide, Error *error) {
    Beat beat = script_setting_out(filming->script, slide);
    if (format_is_still(filming->screen->options->record.format)) beat.ahead = 0;
    do {
        if (!film_beat(filming, film, beat, error)) return false;
    } while (beat.ahead-- > 0);
    return true;
}

Film *film_slides(Filming *filming, size_t first, size_t last, Error *error) {
    const RecordOptions *record = &filming->screen->options->record;
    g_autoptr(Film) film = film_new(filming->screen, record_options_fps(record, record->format));
    for (size_t slide = first; slide <= last; slide++) {
        if (!script_is_stop(filming->script, slide))
            film_page(filming, film, slide);
        else if (!film_stop(filming, film, slide, error))
            return NULL;
    }
    return g_steal_pointer(&film);
}
