#include "app/lesson/lesson_reader.h"
#include "app/program/files.h"

bool lesson_expect_text(const Lesson *lesson, const cJSON *node, Error *error) {
    return !node || cJSON_IsString(node) ||
           json_file_refuse(lesson->file, node, error, _("This must be some text in double quotes."));
}

bool lesson_expect_switch(const Lesson *lesson, const cJSON *node, Error *error) {
    return !node || cJSON_IsBool(node) ||
           json_file_refuse(lesson->file, node, error, _("\"%s\" must be true or false, without quotes."),
                            node->string);
}

static bool require(const Lesson *lesson, const char *name, Error *error) {
    const JsonFile *file = lesson->file;
    return json_member(file->root, name) ||
           json_file_refuse(file, file->root, error, _("The lesson has no \"%s\". Add it."), name);
}

static bool read_words(Lesson *lesson, Error *error) {
    const JsonFile *file = lesson->file;
    const cJSON *comments = json_member(file->root, "comments");
    lesson->hides_comments = cJSON_IsFalse(comments);
    return lesson_expect_switch(lesson, comments, error) &&
           phrase_read(file, json_member(file->root, "chapter"), &lesson->chapter, error) &&
           phrase_read(file, json_member(file->root, "title"), &lesson->title, error) &&
           phrase_read(file, json_member(file->root, "summary"), &lesson->summary, error) &&
           phrase_read(file, json_member(file->root, "recap"), &lesson->recap, error);
}

static bool read_stops(Lesson *lesson, const cJSON *stops, Error *error) {
    int count = cJSON_GetArraySize(stops);
    if (!cJSON_IsArray(stops) || count == 0 || count > LESSON_MOST_STOPS)
        return json_file_refuse(lesson->file, stops, error,
                                _("\"stops\" must be a list in [ ] of 1 to %d stops."), LESSON_MOST_STOPS);
    lesson->stops = g_new0(Stop, count);
    lesson->cover = (size_t)count / 2;
    for (const cJSON *stop = stops->child; stop; stop = stop->next)
        if (!lesson_read_stop(lesson, stop, error)) return false;
    const cJSON *answer = lesson_answer_at(lesson, lesson->stop_count);
    return !answer ||
           json_file_refuse(lesson->file, answer, error,
                            _("A question is answered at the next stop, but this is the last. Add one."));
}

Lesson *lesson_read(const char *path, Error *error) {
    static const char *const members[] = {"title",     "chapter", "summary", "program", "flags",    "versus",
                                          "arguments", "input",   "stops",   "recap",   "comments", NULL};
    g_autoptr(Lesson) lesson = g_new0(Lesson, 1);
    lesson->name = files_stem(path);
    lesson->file = json_file_read(path, LESSON_MOST_BYTES, error);
    if (!lesson->file) return NULL;
    const cJSON *root = lesson->file->root;
    bool is_read =
        json_file_check_members(lesson->file, root, members, error) && require(lesson, "title", error) &&
        require(lesson, "program", error) && require(lesson, "stops", error) && read_words(lesson, error) &&
        lesson_read_run(lesson, root, error) && read_stops(lesson, json_member(root, "stops"), error);
    return is_read ? g_steal_pointer(&lesson) : NULL;
}

void lesson_free(Lesson *lesson) {
    if (!lesson) return;
    for (size_t i = 0; i < lesson->run_count; i++) {
        g_free(lesson->runs[i].program);
        g_free(lesson->runs[i].versus);
        g_ptr_array_unref(lesson->runs[i].words);
    }
    for (size_t i = 0; i < lesson->stop_count; i++) point_clear(&lesson->stops[i].at);
    g_free(lesson->stops);
    json_file_free(lesson->file);
    g_free(lesson->name);
    g_free(lesson);
}
