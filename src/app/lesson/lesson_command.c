#include "app/lesson/lesson_command.h"

#include "app/commands.h"
#include "app/java_options.h"
#include "app/lesson/checking.h"
#include "app/lesson/course.h"
#include "app/lesson/publishing.h"

#include <stdio.h>

bool lesson_slide_asked_for(const Lesson *lesson, const Options *options, size_t *slide, Error *error) {
    uint64_t number = 0;
    const char *given = options->lesson.stop;
    if (given && !option_read_number("--stop", given, 1, lesson->stop_count, &number, error)) return false;
    *slide = (size_t)number;
    return true;
}

static bool judge_call(const Options *options, Error *error) {
    const LessonOptions *asked = &options->lesson;
    size_t count = asked->names ? g_strv_length(asked->names) : 0;
    if (asked->lists + asked->checks + (options->output != NULL) > 1)
        return error_set_usage(error, _("--list, --check and -o do different things. Give one of them."));
    if (asked->lists && count)
        return error_set_usage(error, _("--list takes no name. Leave out '%s'."), asked->names[0]);
    if (asked->stop && (asked->checks || !count))
        return error_set_usage(
            error, _("--stop is for presenting or exporting a lesson. Name one, or leave it out."));
    if (options->output && !count)
        return error_set_usage(error, _("Name the lesson to export. 'jvmscope lesson --list' lists them."));
    return asked->checks || count <= 1 ||
           error_set_usage(error, _("Name one lesson only. '%s' is one too many."), asked->names[1]);
}

static bool list(Error *error) {
    g_auto(GStrv) names = course_names(error);
    for (char **name = names; name && *name; name++) puts(*name);
    return names;
}

static bool check(const Options *options, Error *error) {
    g_auto(GStrv) names = options->lesson.names ? g_strdupv(options->lesson.names) : course_names(error);
    g_autoptr(Screen) screen = names ? screen_new(options, error) : NULL;
    if (!screen) return false;
    for (char **name = names; *name; name++) {
        g_autoptr(Lesson) lesson = course_open(*name, error);
        if (name > names && lesson) putchar('\n');
        if (!lesson || !lesson_check(lesson, screen, stdout, error)) return false;
    }
    return true;
}

/* The lesson is read before the window opens, so that a mistake in it is told on the terminal. */
int command_lesson(const Options *options, Error *error) {
    if (!judge_call(options, error)) return 1;
    if (options->lesson.lists) return !list(error);
    if (options->lesson.checks) return !check(options, error);
    if (!options->lesson.names) return command_window(options, error);
    size_t slide = 0;
    g_autoptr(Lesson) lesson = course_open(options->lesson.names[0], error);
    if (!lesson || !lesson_slide_asked_for(lesson, options, &slide, error)) return 1;
    return options->output ? !lesson_publish(lesson, options, slide, error) : command_window(options, error);
}
