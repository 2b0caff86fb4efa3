/* Reads one stop: the way there, what it shows, and what it says. */
#include "app/lesson/fact.h"
#include "app/lesson/lesson_reader.h"
#include "app/lesson/probe.h"

#define LEAST_ZOOM 0.5
#define MOST_ZOOM 1.5

/* ---- The way there ---- */

static bool read_point(const Lesson *lesson, const cJSON *node, Point *point, Error *error) {
    if (!node) return true;
    g_autofree char *text = cJSON_IsString(node) ? g_strdup(node->valuestring) : cJSON_PrintUnformatted(node);
    return point_parse(text, point, error) || json_file_blame(lesson->file, node, error);
}

static bool read_steps(const Lesson *lesson, const cJSON *node, uint64_t *steps, Error *error) {
    if (!node) return true;
    double count = cJSON_GetNumberValue(node);
    if (!(count >= 0 && count <= LESSON_MOST_STEPS) || count != floor(count))
        return json_file_refuse(lesson->file, node, error,
                                _("\"steps\" must be a whole number from 0 to %d."), LESSON_MOST_STEPS);
    *steps = (uint64_t)count;
    return true;
}

static bool read_way(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *node = stop->node, *play = json_member(node, "play");
    stop->thread = json_member(node, "thread");
    if (stop->thread && stop->run->versus)
        return json_file_refuse(
            lesson->file, stop->thread, error,
            _("A thread cannot be chosen in two runs side by side. Leave out \"versus\"."));
    stop->until = json_member(node, "until");
    stop->play = !play ? PLAY_IF_NEAR : cJSON_IsTrue(play) ? PLAY_ALWAYS : PLAY_NEVER;
    return lesson_expect_text(lesson, stop->thread, error) &&
           read_point(lesson, json_member(node, "at"), &stop->at, error) &&
           facts_check(lesson->file, stop->until, error) &&
           read_steps(lesson, json_member(node, "steps"), &stop->steps, error) &&
           lesson_expect_switch(lesson, play, error);
}

/* ---- What it shows ---- */

static bool read_view(const Lesson *lesson, const cJSON *node, Stop *stop, Error *error) {
    const char *names[VIEW_COUNT + 1] = {NULL};
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++) {
        names[kind] = view_name(kind);
        if (g_strcmp0(cJSON_GetStringValue(node), names[kind]) != 0) continue;
        stop->view = kind;
        stop->arrangement = arrangement_of_view(kind);
        return true;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return json_file_refuse(lesson->file, node, error, _("\"view\" must be one of: %s."), list);
}

static bool read_panel(const Lesson *lesson, const cJSON *node, Arrangement *arrangement,
                       const LonePanel **place, Error *error) {
    if (!lesson_expect_text(lesson, node, error)) return false;
    const LonePanel *panel = lone_panel_named(node->valuestring);
    g_autofree char *names = lone_panel_names();
    if (!panel)
        return json_file_refuse(lesson->file, node, error, _("There is no panel \"%s\". Use one of: %s."),
                                node->valuestring, names);
    if (arrangement_has(arrangement, panel))
        return json_file_refuse(lesson->file, node, error, _("\"%s\" is given twice. Remove one."),
                                panel->name);
    *place = panel;
    return true;
}

static bool check_count(const Lesson *lesson, const cJSON *list, int most, Error *error) {
    return !cJSON_IsArray(list) || (list->child && cJSON_GetArraySize(list) <= most) ||
           json_file_refuse(lesson->file, list, error, _("This list must have from 1 to %d entries."), most);
}

static bool read_panels(const Lesson *lesson, const cJSON *columns, Arrangement *arrangement, Error *error) {
    if (!check_count(lesson, columns, MOST_SLIDE_COLUMNS, error)) return false;
    *arrangement = (Arrangement){0};
    size_t x = 0;
    for (const cJSON *column = json_first(columns); column; column = json_next(columns, column), x++) {
        if (!check_count(lesson, column, MOST_PANELS_IN_COLUMN, error)) return false;
        size_t y = 0;
        for (const cJSON *panel = json_first(column); panel; panel = json_next(column, panel), y++)
            if (!read_panel(lesson, panel, arrangement, &arrangement->panels[x][y], error)) return false;
    }
    return true;
}

static bool read_highlights(const Lesson *lesson, const cJSON *list, Stop *stop, Error *error) {
    if (!check_count(lesson, list, STOP_MOST_HIGHLIGHTS, error)) return false;
    for (const cJSON *item = json_first(list); item; item = json_next(list, item)) {
        if (!lesson_expect_text(lesson, item, error)) return false;
        if (!highlight_parse(item->valuestring, &stop->highlights[stop->highlight_count++], error))
            return json_file_blame(lesson->file, item, error);
    }
    return true;
}

static bool read_zoom(const Lesson *lesson, const cJSON *node, Arrangement *arrangement, Error *error) {
    if (!node) return true;
    double zoom = cJSON_GetNumberValue(node);
    if (!(zoom >= LEAST_ZOOM && zoom <= MOST_ZOOM))
        return json_file_refuse(lesson->file, node, error, _("\"zoom\" must be a number from %g to %g."),
                                LEAST_ZOOM, MOST_ZOOM);
    arrangement->zoom = (float)zoom;
    return true;
}

static bool read_statics(const Lesson *lesson, const cJSON *node, Stop *stop, Error *error) {
    stop->follows_specification = g_strcmp0(cJSON_GetStringValue(node), "specification") == 0;
    return !node || stop->follows_specification || g_strcmp0(cJSON_GetStringValue(node), "hotspot") == 0 ||
           json_file_refuse(lesson->file, node, error,
                            _("\"statics\" must be \"hotspot\" or \"specification\"."));
}

/* The view, the panels and their zoom stay as they were at the stop before, unless this one names others. */
static bool read_picture(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *node = stop->node, *view = json_member(node, "view"), *panels = json_member(node, "panels");
    bool is_first = stop == lesson->stops;
    stop->view = is_first ? VIEW_OVERVIEW : stop[-1].view;
    stop->arrangement = is_first ? arrangement_of_view(VIEW_OVERVIEW) : stop[-1].arrangement;
    stop->object = json_member(node, "object");
    stop->class = json_member(node, "class");
    return (!view || read_view(lesson, view, stop, error)) &&
           (!panels || read_panels(lesson, panels, &stop->arrangement, error)) &&
           read_zoom(lesson, json_member(node, "zoom"), &stop->arrangement, error) &&
           lesson_expect_text(lesson, stop->object, error) &&
           lesson_expect_text(lesson, stop->class, error) &&
           read_statics(lesson, json_member(node, "statics"), stop, error) &&
           read_highlights(lesson, json_member(node, "highlight"), stop, error);
}

/* ---- What it says ---- */

static bool read_phrase(const Lesson *lesson, const cJSON *node, Phrase *phrase, Error *error) {
    if (!phrase_read(lesson->file, node, phrase, error)) return false;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const cJSON *text = phrase->in[language];
        g_auto(GStrv) probes = phrase_probes(text ? text->valuestring : "");
        for (char **probe = probes; *probe; probe++)
            if (!probe_check(*probe, error)) return json_file_blame(lesson->file, text, error);
    }
    return true;
}

static bool read_words(const Lesson *lesson, Stop *stop, Error *error) {
    const JsonFile *file = lesson->file;
    const cJSON *caption = json_member(stop->node, "caption"),
                *question = json_member(stop->node, "question");
    stop->answer = json_member(stop->node, "answer");
    stop->facts = json_member(stop->node, "facts");
    if (!caption && !question)
        return json_file_refuse(file, stop->node, error,
                                _("This stop says nothing. Give it a \"caption\" or a \"question\"."));
    if (!question != !stop->answer)
        return json_file_refuse(
            file, question ? question : stop->answer, error,
            _("\"question\" and \"answer\" go together. The answer is what to ask the VM at the "
              "next stop, such as \"operands\"."));
    return read_phrase(lesson, caption, &stop->caption, error) &&
           read_phrase(lesson, question, &stop->question, error) &&
           lesson_expect_text(lesson, stop->answer, error) &&
           (!stop->answer || probe_check(stop->answer->valuestring, error) ||
            json_file_blame(file, stop->answer, error)) &&
           facts_check(file, stop->facts, error);
}

bool lesson_read_stop(Lesson *lesson, const cJSON *node, Error *error) {
    static const char *const members[] = {"program",  "flags",  "versus", "arguments", "input",     "thread",
                                          "at",       "until",  "steps",  "play",      "view",      "panels",
                                          "zoom",     "object", "class",  "statics",   "highlight", "caption",
                                          "question", "answer", "facts",  "cover",     NULL};
    if (!json_file_check_members(lesson->file, node, members, error) || !lesson_read_run(lesson, node, error))
        return false;
    const cJSON *cover = json_member(node, "cover");
    if (cJSON_IsTrue(cover)) lesson->cover = lesson->stop_count;
    Stop *stop = &lesson->stops[lesson->stop_count++];
    stop->node = node;
    stop->run = &lesson->runs[lesson->run_count - 1];
    return read_way(lesson, stop, error) && read_picture(lesson, stop, error) &&
           read_words(lesson, stop, error) && lesson_expect_switch(lesson, cover, error);
}
