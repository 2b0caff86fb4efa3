#include "lessons/editor/texts.h"

#include "lessons/probe.h"

const TextInfo *text_info(TextKind kind) {
    static const TextInfo infos[TEXT_KIND_COUNT] = {
        [TEXT_TITLE] = {"title", N_("Title"), N_("The lesson's title"), false, false},
        [TEXT_SUMMARY] = {"summary", N_("Opening slide"), N_("What the lesson is about"), false, true},
        [TEXT_RECAP] = {"recap", N_("Closing slide"), N_("What to remember, a line for each point"), false,
                        true},
        [TEXT_HEADING] = {"heading", N_("Heading"), N_("The slide's heading"), true, false},
        [TEXT_BODY] = {"text", N_("Text"), N_("A line that starts with - is a point"), true, true},
        [TEXT_CAPTION] = {"caption", N_("Caption"), N_("What the class should see here"), true, true},
        [TEXT_QUESTION] = {"question", N_("Question"), N_("What to ask the class, if anything"), true, true},
        [TEXT_ANSWER] = {"text", N_("Right answer"), N_("Type it, or ask the VM"), true, false},
        [TEXT_WRONG_ANSWER] = {"text", N_("Wrong answer"), N_("One more to choose from"), true, false},
        [TEXT_REASON] = {"why", N_("Why it is wrong"), N_("For a student who picks it"), true, true},
        [TEXT_NOTES] = {"notes", N_("Speaker's notes"), N_("For you alone"), true, true},
    };
    return &infos[kind];
}

/* ---- Braces ---- */

/* A teacher who types Java does not mean a probe, so only what is one stays in single braces. */
static size_t probe_length(const char *text) {
    const char *end = *text == '{' ? strchr(text, '}') : NULL;
    g_autofree char *probe = end ? g_strndup(text + 1, (size_t)(end - text - 1)) : NULL;
    g_auto(Error) error = {0};
    return probe && probe_check(probe, &error) ? strlen(probe) + 2 : 0;
}

static char *convert_prose(const char *text, bool escapes) {
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        size_t length = MAX(probe_length(at), 1);
        bool is_brace = length == 1 && (*at == '{' || *at == '}');
        g_string_append_len(out, at, (gssize)length);
        if (is_brace && escapes) g_string_append_c(out, *at);
        at += is_brace && !escapes && at[1] == *at ? 2 : length;
    }
    return g_string_free(out, false);
}

/* Between two fences, braces are plain. */
static char *convert_braces(const char *text, bool escapes) {
    g_auto(GStrv) parts = g_strsplit(text, "```", -1);
    for (size_t i = 0; parts[i]; i++) {
        g_autofree char *part = parts[i];
        parts[i] = i % 2 && parts[i + 1] ? g_steal_pointer(&part) : convert_prose(part, escapes);
    }
    return g_strjoinv("```", parts);
}

char *text_escape_braces(const char *text) {
    return convert_braces(text, true);
}

/* ---- Reading ---- */

static const char *text_of(const cJSON *phrase) {
    const cJSON *own = json_member(phrase, language_code(language_current()));
    const char *text = cJSON_GetStringValue(!cJSON_IsObject(phrase) ? phrase : own ? own : phrase->child);
    return text && !g_str_equal(text, UNWRITTEN) ? text : "";
}

static const cJSON *wrong_answer(const cJSON *stop, int index) {
    const cJSON *list = json_member(stop, "distractors"), *item = json_first(list);
    while (item && index-- > 0) item = json_next(list, item);
    return item;
}

static const cJSON *phrase_at(const Draft *draft, size_t stop, TextPlace place) {
    const cJSON *holder = draft_node(draft, place.kind < TEXT_HEADING ? NO_STOP : stop);
    if (place.kind == TEXT_ANSWER) holder = json_member(holder, "answer");
    if (place.kind == TEXT_WRONG_ANSWER || place.kind == TEXT_REASON)
        holder = wrong_answer(holder, place.index);
    const cJSON *member = json_member(holder, text_info(place.kind)->member);
    return member || place.kind != TEXT_WRONG_ANSWER ? member : holder;
}

char *draft_text(const Draft *draft, size_t stop, TextPlace place) {
    const char *text = text_of(phrase_at(draft, stop, place));
    return text_info(place.kind)->has_probes ? convert_braces(text, false) : g_strdup(text);
}

static void offer(GArray *places, TextKind kind, int index) {
    TextPlace place = {kind, index};
    g_array_append_val(places, place);
}

static void offer_stop(GArray *places, const cJSON *stop, bool is_text) {
    if (is_text) offer(places, TEXT_HEADING, 0);
    if (is_text) offer(places, TEXT_BODY, 0);
    if (!is_text || json_member(stop, "caption")) offer(places, TEXT_CAPTION, 0);
    offer(places, TEXT_QUESTION, 0);
    if (cJSON_IsObject(json_member(stop, "answer"))) offer(places, TEXT_ANSWER, 0);
    for (int i = 0; json_member(stop, "question") && i < STOP_MOST_DISTRACTORS; i++) {
        offer(places, TEXT_WRONG_ANSWER, i);
        if (!wrong_answer(stop, i)) break;
        offer(places, TEXT_REASON, i);
    }
    offer(places, TEXT_NOTES, 0);
}

GArray *draft_text_places(const Draft *draft) {
    GArray *places = g_array_new(false, false, sizeof(TextPlace));
    size_t stop = draft->now.selected;
    offer(places, TEXT_TITLE, 0);
    if (draft_count(draft)) offer(places, TEXT_SUMMARY, 0);
    if (stop != NO_STOP) offer_stop(places, draft_node(draft, stop), draft->lesson->stops[stop].is_text);
    if (draft_count(draft)) offer(places, TEXT_RECAP, 0);
    return places;
}

/* ---- Writing ---- */

static cJSON *object_with_text(cJSON *text) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "text", text ? text : cJSON_CreateString(UNWRITTEN));
    return object;
}

/* In the form that can have a reason. */
static cJSON *make_wrong_answer(cJSON *stop, int index) {
    cJSON *list = json_make_list(stop, "distractors"), *item = cJSON_GetArrayItem(list, index);
    if (json_member(item, "text")) return item;
    cJSON *object = object_with_text(cJSON_Duplicate(item, true));
    if (item)
        cJSON_ReplaceItemViaPointer(list, item, object);
    else
        cJSON_AddItemToArray(list, object);
    return object;
}

void draft_set_text(Draft *draft, TextPlace place, const char *text) {
    const TextInfo *info = text_info(place.kind);
    cJSON *stop = draft_node(draft, place.kind < TEXT_HEADING ? NO_STOP : draft->now.selected);
    cJSON *holder = place.kind == TEXT_ANSWER ? (cJSON *)json_member(stop, "answer")
                    : place.kind == TEXT_WRONG_ANSWER || place.kind == TEXT_REASON
                        ? make_wrong_answer(stop, place.index)
                        : stop;
    g_autofree char *written = info->has_probes ? convert_braces(text, true) : g_strdup(text);
    bool is_empty = !*g_strstrip(written);
    cJSON *phrase = (cJSON *)json_member(holder, info->member);
    if (cJSON_IsObject(phrase))
        json_set(phrase, language_code(language_current()), is_empty ? NULL : cJSON_CreateString(written));
    if (!phrase || !phrase->child)
        json_set(holder, info->member, cJSON_CreateString(is_empty ? UNWRITTEN : written));
    if (place.kind == TEXT_QUESTION && !json_member(stop, "answer"))
        json_set(stop, "answer", object_with_text(NULL));
}

static bool drop_if_empty(cJSON *holder, const char *name) {
    bool is_empty = json_member(holder, name) && !*text_of(json_member(holder, name));
    if (is_empty) json_set(holder, name, NULL);
    return is_empty;
}

static void tidy_wrong_answers(cJSON *stop) {
    cJSON *list = (cJSON *)json_member(stop, "distractors");
    if (!cJSON_IsArray(list)) return;
    for (int i = cJSON_GetArraySize(list); i-- > 0;) {
        drop_if_empty(cJSON_GetArrayItem(list, i), "why");
        if (drop_if_empty(cJSON_GetArrayItem(list, i), "text")) cJSON_DeleteItemFromArray(list, i);
    }
    if (!list->child) json_set(stop, "distractors", NULL);
}

void draft_tidy_texts(Draft *draft) {
    static const char *const of_question[] = {"answer", "answer_at", "distractors", "conceal"};
    drop_if_empty(draft->now.root, "summary");
    drop_if_empty(draft->now.root, "recap");
    if (draft->now.selected == NO_STOP) return;
    cJSON *stop = draft_node(draft, draft->now.selected);
    bool is_text = draft->lesson->stops[draft->now.selected].is_text;
    drop_if_empty(stop, "notes");
    tidy_wrong_answers(stop);
    if (drop_if_empty(stop, "question"))
        for (size_t i = 0; i < G_N_ELEMENTS(of_question); i++) json_set(stop, of_question[i], NULL);
    drop_if_empty(stop, "caption");
    drop_if_empty(stop, "text");
    drop_if_empty(stop, "heading");
    bool says_something =
        is_text ? json_member(stop, "heading") || json_member(stop, "text") || json_member(stop, "picture")
                : json_member(stop, "caption") || json_member(stop, "question");
    if (!says_something) json_set(stop, is_text ? "heading" : "caption", cJSON_CreateString(UNWRITTEN));
}
