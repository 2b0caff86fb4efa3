#include "viewer/anonymous.h"

/* ---- Commands ---- */

/* A relative path that stays inside the current folder tells only of the program. */
static bool tells_of_author(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    if (g_regex_match_simple("^(/+$|//[^/]|[^/]*$)", path, 0, 0)) return false; /* a sign, a URL, a word */
    return *path == '/' || *path == '~' || g_strv_contains((const char **)parts, "..") ||
           g_strv_contains((const char **)parts, g_get_user_name());
}

/* A file keeps its name, and a folder becomes the current one. */
static void append_path(GString *out, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    bool is_file = strpbrk(name, ".*") && !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_string_append(out, !tells_of_author(path) ? path : is_file ? name : ".");
}

/* A word may be a list of paths, and a path may be the value of an option. */
static char *anonymous_word(const char *word) {
    bool tunes_jdk = g_regex_match_simple("^-D(java|jdk|sun)\\.[^=]*=(-?\\d+|true|false)$", word, 0, 0);
    bool has_free_text = g_str_has_prefix(word, "-D") || g_str_has_prefix(word, "-XX:On");
    if (has_free_text && strchr(word, '=') && !tunes_jdk)
        return g_strdup_printf("%.*s=...", (int)strcspn(word, "="), word);
    GString *out = g_string_new(NULL);
    g_auto(GStrv) pieces = g_strsplit(word, ":", g_str_has_suffix(word, ".java") ? 1 : -1);
    for (char **piece = pieces; *piece; piece++) {
        size_t length = strcspn(*piece, "=@/");
        size_t lead = (*piece)[length] == '=' || (*piece)[length] == '@' ? length + 1 : 0;
        if (piece > pieces) g_string_append_c(out, ':');
        g_string_append_len(out, *piece, (gssize)lead);
        append_path(out, *piece + lead);
    }
    return g_string_free(out, false);
}

static gboolean replace_word(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *context) {
    g_autofree char *written = g_match_info_fetch(match, 0), *word = g_shell_unquote(written, NULL);
    g_autofree char *anonymous = anonymous_word(word ? word : written), *quoted = g_shell_quote(anonymous);
    bool is_plain = g_regex_match_simple("^[-\\w+=:,./]+$", anonymous, 0, 0);
    g_string_append(out, g_strcmp0(anonymous, word) == 0 ? written : is_plain ? anonymous : quoted);
    return false;
}

char *anonymous_command(const char *command) {
    if (!strchr(command, '/') && !strstr(command, "-D") && !strstr(command, "-XX:On"))
        return g_strdup(command);
    g_autoptr(GRegex) word = g_regex_new("(?:'[^']*+'|\\\\.|[^\\s'\\\\]++|\\S)++", 0, 0, NULL);
    char *anonymous = g_regex_replace_eval(word, command, -1, 0, 0, replace_word, NULL, NULL);
    return anonymous ? anonymous : g_strdup("");
}

void description_make_anonymous(Description *description) {
    g_autofree char *flags = description->flags, *command = description->java_command;
    description->flags = anonymous_command(flags);
    description->java_command = anonymous_command(command);
}

/* ---- Messages ---- */

/* Only the folders that are known can be told from the text around them if they have spaces in them. */
char *anonymous_message(const char *message, const RunOptions *options) {
    g_autofree char *given = g_path_get_dirname(options->program), *current = g_get_current_dir();
    const char *const folders[] = {given, current, g_get_home_dir()};
    GString *text = g_string_new(message);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *inside = g_strconcat(folders[i], "/", NULL);
        if (!tells_of_author(folders[i])) continue;
        g_string_replace(text, inside, "", 0);
        g_string_replace(text, folders[i], ".", 0);
    }
    g_autofree char *shorter = g_string_free(text, false);
    g_autoptr(GRegex) folder = g_regex_new("(?<![\\w/*<])(/[^\\s/:'\"]+)+/", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(folder, shorter, -1, 0, "", 0, NULL);
}
