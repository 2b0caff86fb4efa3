#include "lessons/check.h"

#include "lessons/dry_run.h"
#include "lessons/slides.h"

#include <inttypes.h>

typedef struct {
    const Script *script;
    Screen *screen;
} Checking;

static bool check_highlights(const Lesson *lesson, const Stop *stop, const Picture *picture, Error *error) {
    const cJSON *list = json_member(stop->node, "highlight");
    size_t index = 0;
    for (const cJSON *item = json_first(list); item; item = json_next(list, item))
        if (!highlight_ring(picture, index++))
            return json_file_refuse(
                lesson->file, item, error,
                _("\"%s\" is not on show at this stop. Add its panel, or give that more room."),
                item->valuestring);
    return true;
}

static bool check_stop(void *context, size_t stop, Session *const sessions[SIDE_COUNT], Error *error) {
    const Checking *checking = context;
    const Lesson *lesson = checking->script->lesson;
    Language own = language_current();
    bool is_well = true;
    for (Language language = 0; language < LANGUAGE_COUNT && is_well; language++) {
        language_set(language);
        g_autoptr(Picture) picture =
            picture_of_stop(checking->screen, checking->script, (Beat){stop + 1, 0}, sessions, (Slide){0});
        language_set(own);
        is_well = check_highlights(lesson, &lesson->stops[stop], picture, error);
    }
    return is_well;
}

static void print_line(FILE *out, const char *label, const char *text) {
    if (text) fprintf(out, "    %s%s%s\n", label ? label : "", label ? ": " : "", text);
}

static void print_script(const Script *script, FILE *out) {
    const Lesson *lesson = script->lesson;
    fprintf(out, "%s\n", phrase_text(lesson->title));
    for (size_t i = 0; i < lesson->stop_count; i++) {
        g_auto(Words) words = script_words(script, i);
        g_autofree char *program = g_path_get_basename(lesson->stops[i].run->program);
        g_autofree char *step = g_strdup_printf("%" PRIu64, script->results[i].steps[SIDE_OWN]);
        fprintf(out, _("%2zu. %s, step %s\n"), i + 1, program, step);
        print_line(out, _("Answer"), words.answer);
        print_line(out, NULL, words.caption);
        print_line(out, _("Question"), words.question);
    }
}

bool lesson_check(const Lesson *lesson, const char *jdk, Screen *screen, FILE *out, Error *error) {
    g_autoptr(Script) script = script_new(lesson, jdk);
    Checking checking = {script, screen};
    DryRun dry_run = {script, .at_stop = check_stop, .context = &checking};
    if (!dry_run_lesson_strictly(&dry_run, error)) return false;
    print_script(script, out);
    return true;
}
