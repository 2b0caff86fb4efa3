/* A lesson's file, as far as it is checked before anything runs. */
#include "fuzz/fuzz.h"
#include "lessons/lesson.h"

void fuzz_lesson(Bytes input) {
    g_auto(Error) error = {0};
    g_autoptr(Lesson) lesson = lesson_read(fuzz_file(input), &error);
    if (lesson)
        g_assert((lesson->stops->run || lesson->stops->is_text) && lesson->cover < lesson->stop_count);
    else
        fuzz_check_text(error.message);
}
