#include "lessons/editor/draft.h"

#include "model/debugger/line_diff.h"
#include "model/json/json.h"

enum { MOST_EARLIER_VERSIONS = 200, WIDEST_LINE = 110 };

void json_set(cJSON *object, const char *name, cJSON *item) {
    if (!item)
        cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    else if (cJSON_GetObjectItemCaseSensitive(object, name))
        cJSON_ReplaceItemInObjectCaseSensitive(object, name, item);
    else
        cJSON_AddItemToObject(object, name, item);
}

cJSON *json_make_list(cJSON *object, const char *name) {
    const cJSON *member = json_member(object, name);
    if (cJSON_IsArray(member)) return (cJSON *)member;
    cJSON *list = cJSON_CreateArray();
    if (member) cJSON_AddItemToArray(list, cJSON_Duplicate(member, true));
    json_set(object, name, list);
    return list;
}

/* ---- Its text, laid out as a person would ---- */

static void print_node(GString *out, const cJSON *node, int indent);

/* With a negative `indent` they stand on one line. */
static void print_children(GString *out, const cJSON *node, int indent) {
    bool is_object = cJSON_IsObject(node);
    g_string_append(out, !is_object ? "[" : indent < 0 ? "{ " : "{");
    for (const cJSON *child = node->child; child; child = child->next) {
        if (indent >= 0) g_string_append_printf(out, "\n%*s", indent + 2, "");
        g_autofree char *name = is_object ? json_print(cJSON_CreateString(child->string)) : NULL;
        if (name) g_string_append_printf(out, "%s: ", name);
        print_node(out, child, indent < 0 ? indent : indent + 2);
        if (child->next) g_string_append(out, indent < 0 ? ", " : ",");
    }
    if (indent >= 0) g_string_append_printf(out, "\n%*s", indent, "");
    g_string_append(out, !is_object ? "]" : indent < 0 ? " }" : "}");
}

static void print_node(GString *out, const cJSON *node, int indent) {
    if (!node->child) {
        g_autofree char *text = json_print(cJSON_Duplicate(node, false));
        g_string_append(out, text);
        return;
    }
    size_t start = out->len;
    print_children(out, node, -1);
    bool holds_stops = indent == 0 || g_strcmp0(node->string, "stops") == 0;
    if (indent < 0 || (!holds_stops && out->len - start + (size_t)indent <= WIDEST_LINE)) return;
    print_children(g_string_truncate(out, start), node, indent);
}

/* A question at the end gets a stop at which to be answered. */
static char *text_of(const DraftState *version) {
    g_autoptr(cJSON) root = cJSON_Duplicate(version->root, true);
    cJSON *stops = json_make_list(root, "stops");
    if (stops->child && json_member(stops->child->prev, "question")) {
        cJSON *last = cJSON_CreateObject();
        cJSON_AddStringToObject(last, "caption", UNWRITTEN);
        cJSON_AddItemToArray(stops, last);
    }
    GString *out = g_string_new(NULL);
    print_node(out, root, 0);
    return g_string_free(g_string_append_c(out, '\n'), false);
}

void draft_drop_place(const char *path, Error *error) {
    const char *cause =
        g_str_has_prefix(error->message, path) ? strstr(error->message + strlen(path), ": ") : NULL;
    if (cause) error_set(error, "%s", cause + 2);
}

static Lesson *read_text(const char *path, const char *text, Error *error) {
    JsonFile *file = json_file_parse(path, text, LESSON_MOST_BYTES, error);
    Lesson *lesson = file ? lesson_of_file(file, error) : NULL;
    if (!lesson) draft_drop_place(path, error);
    return lesson;
}

Lesson *draft_read(const Draft *draft, Error *error) {
    return read_text(draft->path, draft->text, error);
}

/* ---- Versions ---- */

static DraftState version_copy(const DraftState *version) {
    return (DraftState){cJSON_Duplicate(version->root, true), g_array_copy(version->moments),
                        version->is_located, version->selected};
}

static void version_clear(void *version) {
    cJSON_Delete(((DraftState *)version)->root);
    g_array_unref(((DraftState *)version)->moments);
}

static GArray *versions_new(void) {
    GArray *versions = g_array_new(false, false, sizeof(DraftState));
    g_array_set_clear_func(versions, version_clear);
    return versions;
}

static void drop_last(GArray *versions) {
    g_array_set_size(versions, versions->len - 1);
}

static void return_to_last(Draft *draft, GArray *versions) {
    version_clear(&draft->now);
    draft->now = version_copy(&g_array_index(versions, DraftState, versions->len - 1));
    drop_last(versions);
}

static void keep_in(const Draft *draft, GArray *versions) {
    DraftState copy = version_copy(&draft->now);
    g_array_append_val(versions, copy);
}

/* If it is no lesson, the text and the lesson stay as they were. */
static bool reread(Draft *draft, Error *error) {
    g_autofree char *text = text_of(&draft->now);
    Lesson *lesson = draft_count(draft) ? read_text(draft->path, text, error) : NULL;
    if (draft_count(draft) && !lesson) return false;
    g_free(draft->text);
    lesson_free(draft->lesson);
    draft->text = g_steal_pointer(&text);
    draft->lesson = lesson;
    return true;
}

Draft *draft_new(const char *path, cJSON *root) {
    Draft *draft = g_new(Draft, 1);
    DraftState now = {root, g_array_new(false, true, sizeof(StopPlace)), .selected = NO_STOP};
    g_array_set_size(now.moments, (guint)cJSON_GetArraySize(json_make_list(root, "stops")));
    now.is_located = now.moments->len == 0;
    *draft = (Draft){g_strdup(path), now, versions_new(), .earlier = versions_new()};
    g_auto(Error) error = {0};
    reread(draft, &error);
    return draft;
}

void draft_free(Draft *draft) {
    if (!draft) return;
    version_clear(&draft->now);
    g_array_unref(draft->earlier);
    g_array_unref(draft->undone);
    lesson_free(draft->lesson);
    g_free(draft->text);
    g_free(draft->path);
    g_free(draft);
}

cJSON *draft_node(const Draft *draft, size_t index) {
    cJSON *root = draft->now.root;
    return index == NO_STOP ? root : cJSON_GetArrayItem(json_member(root, "stops"), (int)index);
}

size_t draft_answering_stop(const Draft *draft, size_t asking) {
    const cJSON *id = json_member(draft_node(draft, asking), "answer_at");
    for (size_t i = asking + 1; id && i < draft_count(draft); i++)
        if (cJSON_Compare(id, json_member(draft_node(draft, i), "id"), true)) return i;
    return asking + 1;
}

void draft_begin(Draft *draft) {
    keep_in(draft, draft->earlier);
}

bool draft_end(Draft *draft, bool is_made, bool merges, Error *error) {
    g_autofree char *before = g_strdup(draft->text);
    if (!is_made || !reread(draft, error)) {
        return_to_last(draft, draft->earlier);
        return false;
    }
    if (merges || g_str_equal(before, draft->text))
        drop_last(draft->earlier);
    else
        g_array_set_size(draft->undone, 0);
    if (draft->earlier->len > MOST_EARLIER_VERSIONS) g_array_remove_index(draft->earlier, 0);
    return true;
}

bool draft_undo(Draft *draft, bool redoes) {
    GArray *from = redoes ? draft->undone : draft->earlier, *to = redoes ? draft->earlier : draft->undone;
    if (!from->len) return false;
    keep_in(draft, to);
    return_to_last(draft, from);
    g_auto(Error) error = {0};
    if (!reread(draft, &error)) { /* a file that it needs has gone */
        keep_in(draft, from);
        return_to_last(draft, to);
        return false;
    }
    draft->revision++;
    return true;
}

/* ---- An edited source ---- */

typedef struct {
    const char *file;
    const char *const *before, *const *after;
} SourceEdit;

static gboolean put_new_line(const GMatchInfo *match, GString *out, void *context) {
    const SourceEdit *edit = context;
    g_autofree char *text = g_match_info_fetch(match, 0);
    size_t line = (size_t)g_ascii_strtoull(text, NULL, 10);
    bool is_there = line && line <= g_strv_length((char **)edit->before);
    g_string_append_printf(out, "%zu",
                           is_there ? line_after_edit(edit->before, edit->after, line - 1) + 1 : line);
    return false;
}

static void move_lines(cJSON *list, const char *start, const SourceEdit *edit) {
    g_autoptr(GRegex) number = g_regex_new("(?<=[ :-])[0-9]+(?=$|[#-])", 0, 0, NULL);
    for (const cJSON *item = json_first(list); item; item = json_next(list, item)) {
        if (!cJSON_IsString(item) || !g_str_has_prefix(item->valuestring, start)) continue;
        g_autofree char *text =
            g_regex_replace_eval(number, item->valuestring, -1, 0, 0, put_new_line, (void *)edit, NULL);
        cJSON_SetValuestring((cJSON *)item, text);
    }
}

/* A ring is in the file of its stop's point, or else in that of the stop before. */
static void follow_in(DraftState *version, const SourceEdit *edit) {
    g_autofree char *start = g_strconcat(edit->file, ":", NULL);
    bool is_in_file = true;
    for (cJSON *stop = json_member(version->root, "stops")->child; stop; stop = stop->next) {
        cJSON *at = cJSON_GetObjectItemCaseSensitive(stop, "at");
        if (cJSON_IsString(at) && strstr(at->valuestring, ".java:"))
            is_in_file = g_str_has_prefix(at->valuestring, start);
        move_lines(at, start, edit);
        if (is_in_file) move_lines(cJSON_GetObjectItemCaseSensitive(stop, "highlight"), "line ", edit);
    }
    version->is_located = version->moments->len == 0;
}

void draft_follow_edit(Draft *draft, const char *file, const char *const *before, const char *const *after) {
    SourceEdit edit = {file, before, after};
    for (guint i = 0; i < draft->earlier->len; i++)
        follow_in(&g_array_index(draft->earlier, DraftState, i), &edit);
    for (guint i = 0; i < draft->undone->len; i++)
        follow_in(&g_array_index(draft->undone, DraftState, i), &edit);
    g_auto(Error) error = {0};
    draft_begin(draft);
    follow_in(&draft->now, &edit);
    draft_end(draft, true, true, &error);
    draft->revision++;
}
