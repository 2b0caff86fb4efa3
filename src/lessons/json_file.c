#include "lessons/json_file.h"

#include "model/state/spelling.h"
#include "replay/program/files.h"

#define BYTE_ORDER_MARK "\uFEFF"

/* ---- Locations ---- */

static bool blame_at(const JsonFile *file, const char *place, Error *error) {
    size_t line = 1, column = 1;
    for (const char *at = file->text; at < place; at = g_utf8_next_char(at)) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    g_autofree char *cause = g_steal_pointer(&error->message);
    return error_set(error, "%s:%zu:%zu: %s", file->path, line, column, cause);
}

bool json_file_blame(const JsonFile *file, const cJSON *node, Error *error) {
    return blame_at(file, g_hash_table_lookup(file->places, node), error);
}

bool json_file_refuse(const JsonFile *file, const cJSON *node, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(error, "%s", cause);
    return json_file_blame(file, node, error);
}

static bool is_separator(char byte) {
    return byte && ((uint8_t)byte <= ' ' || strchr(",:]}", byte));
}

static const char *skip_separators(const char *at) {
    while (is_separator(*at)) at++;
    return at;
}

/* Past a string, a number, a word or an opening bracket. */
static const char *skip_token(const char *at) {
    if (*at == '{' || *at == '[') return at + 1;
    if (*at != '"') {
        while (*at && !is_separator(*at)) at++;
        return at;
    }
    for (at++; *at && *at != '"'; at++) at += *at == '\\' && at[1];
    return at + (*at == '"');
}

/* cJSON keeps no places. But it has accepted the text, so the tokens come in the order of its nodes. */
static const char *find_places(JsonFile *file, const cJSON *node, const char *at) {
    at = skip_separators(at);
    g_hash_table_insert(file->places, (void *)node, (void *)at);
    if (node->string) at = skip_separators(skip_token(at));
    at = skip_token(at);
    for (const cJSON *child = node->child; child; child = child->next) at = find_places(file, child, at);
    return at;
}

/* ---- Reading ---- */

static bool refuse_size(const char *path, size_t most_bytes, Error *error) {
    g_autofree char *limit = spell_size(most_bytes);
    return error_set(error, _("%s is larger than %s, the limit for a lesson. Split it."), path, limit);
}

static bool check_size(const char *path, size_t most_bytes, Error *error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(error, _("%s is a folder. Name a .json file."), path);
    return !files_is_larger(path, most_bytes) || refuse_size(path, most_bytes, error);
}

static bool read_text(JsonFile *file, Error *error) {
    g_autoptr(GBytes) bytes = files_read(file->path, error);
    if (!bytes) return false;
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size), *end = NULL;
    bool is_text = g_utf8_validate_len(data, size, &end);
    size_t mark = g_str_has_prefix(data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    file->text = g_strndup(data + mark, (size_t)(end - data) - mark);
    if (is_text) return true;
    error_set(error, _("This is not text in UTF-8. Save the file in that encoding."));
    return blame_at(file, file->text + strlen(file->text), error);
}

static bool parse(JsonFile *file, Error *error) {
    const char *end = file->text;
    file->root = cJSON_ParseWithOpts(file->text, &end, true);
    if (file->root) return find_places(file, file->root, file->text);
    if (*end)
        error_set(error,
                  _("This is not valid JSON. Look here, and just before, for a missing or extra comma, "
                    "bracket or straight double quote. JSON has no comments."));
    else
        error_set(error, _("The file ends before its JSON does. Close every bracket and quote."));
    return blame_at(file, end, error);
}

JsonFile *json_file_read(const char *path, size_t most_bytes, Error *error) {
    g_autoptr(JsonFile) file = g_new(JsonFile, 1);
    *file = (JsonFile){.path = g_strdup(path), .places = g_hash_table_new(NULL, NULL)};
    return check_size(path, most_bytes, error) && read_text(file, error) && parse(file, error)
               ? g_steal_pointer(&file)
               : NULL;
}

JsonFile *json_file_parse(const char *path, const char *text, size_t most_bytes, Error *error) {
    g_autoptr(JsonFile) file = g_new(JsonFile, 1);
    *file = (JsonFile){g_strdup(path), g_strdup(text), .places = g_hash_table_new(NULL, NULL)};
    bool fits = strlen(text) <= most_bytes || refuse_size(path, most_bytes, error);
    return fits && parse(file, error) ? g_steal_pointer(&file) : NULL;
}

void json_file_free(JsonFile *file) {
    if (!file) return;
    g_hash_table_unref(file->places);
    cJSON_Delete(file->root);
    g_free(file->text);
    g_free(file->path);
    g_free(file);
}

/* ---- Objects and lists ---- */

bool json_file_check_members(const JsonFile *file, const cJSON *node, const char *const *names,
                             Error *error) {
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    if (!cJSON_IsObject(node))
        return json_file_refuse(file, node, error, _("This must be an object in { }, with some of: %s."),
                                list);
    for (const cJSON *member = node->child; member; member = member->next) {
        if (!g_strv_contains(names, member->string))
            return json_file_refuse(file, member, error, _("\"%s\" is not known here. Use one of: %s."),
                                    member->string, list);
        if (cJSON_GetObjectItemCaseSensitive(node, member->string) != member)
            return json_file_refuse(file, member, error, _("\"%s\" is given twice. Remove one."),
                                    member->string);
    }
    return true;
}

const cJSON *json_member(const cJSON *object, const char *name) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(member) ? NULL : member;
}

const cJSON *json_first(const cJSON *list) {
    return cJSON_IsArray(list) ? list->child : list;
}

const cJSON *json_next(const cJSON *list, const cJSON *item) {
    return item == list ? NULL : item->next;
}
