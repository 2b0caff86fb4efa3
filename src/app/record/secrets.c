#include "app/record/secrets.h"

#include <glib-unix.h>
#include <pwd.h>
#include <stdlib.h>

enum { SHORTEST_SECRET = 4, BUCKET_BITS = 12 };

/* A secret in one encoding. */
typedef struct {
    const char *secret; /* in `kept` for as long as it is one */
    size_t size;
    uint8_t bytes[];
} Pattern;

struct Secrets {
    GStringChunk *text;
    GHashTable *kept;
    GSList *patterns[1 << BUCKET_BITS]; /* by a hash of their first bytes */
};

static size_t bucket_of(const uint8_t *bytes) {
    uint32_t start;
    memcpy(&start, bytes, sizeof start);
    return start * 2654435761U >> (32 - BUCKET_BITS);
}

/* ---- Gathering ---- */

static void add_pattern(Secrets *secrets, const char *secret, const void *bytes, size_t size) {
    if (!bytes || size < SHORTEST_SECRET) return;
    Pattern *pattern = g_malloc(sizeof *pattern + LONGEST_SECRET);
    *pattern = (Pattern){secret, MIN(size, LONGEST_SECRET)};
    memcpy(pattern->bytes, bytes, pattern->size);
    GSList **bucket = &secrets->patterns[bucket_of(pattern->bytes)];
    *bucket = g_slist_prepend(*bucket, pattern);
}

static void add_secret(Secrets *secrets, const char *text) {
    if (!*text || g_hash_table_contains(secrets->kept, text)) return;
    char *secret = g_string_chunk_insert(secrets->text, text);
    g_hash_table_add(secrets->kept, secret);
    if (strlen(secret) < SHORTEST_SECRET) return;
    add_pattern(secrets, secret, secret, strlen(secret));

    g_autofree char *valid = g_utf8_make_valid(secret, -1);
    glong count = 0;
    g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, &count, NULL);
    add_pattern(secrets, secret, units, (size_t)count * sizeof *units);
    g_autofree uint8_t *latin = g_malloc((size_t)count);
    for (glong i = 0; i < count; i++) latin[i] = (uint8_t)units[i];
    if (!g_str_is_ascii(secret)) add_pattern(secrets, secret, latin, (size_t)count);
}

/* The library escapes a path for a URI in capitals, and for a URL in small letters. */
static void add_escaped(Secrets *secrets, const char *path) {
    g_autofree char *escaped = g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH, false);
    add_secret(secrets, escaped);
    for (char *sign = escaped; (sign = strchr(sign, '%')); sign++)
        for (int i = 1; i <= 2; i++) sign[i] = g_ascii_tolower(sign[i]);
    add_secret(secrets, escaped);
}

/* With each folder above it, since the library takes paths apart. */
static void take_path(Secrets *secrets, char *path) {
    for (char *slash; path && (slash = strrchr(path, '/')) && slash[1]; *slash = '\0') {
        add_secret(secrets, path);
        add_escaped(secrets, path);
    }
    g_free(path);
}

static void add_path(Secrets *secrets, const char *given) {
    take_path(secrets, g_canonicalize_filename(given, NULL));
    take_path(secrets, realpath(given, NULL));
}

static void add_paths(Secrets *secrets, const char *list) {
    g_auto(GStrv) paths = g_strsplit(list, G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **path = paths; *path; path++) add_path(secrets, *path);
}

Secrets *secrets_new(const Options *options, const Program *program) {
    Secrets *secrets = g_new0(Secrets, 1);
    secrets->text = g_string_chunk_new(KB);
    secrets->kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    add_secret(secrets, g_time_zone_get_identifier(zone));
    const char *zone_variable = g_getenv("TZ");
    if (zone_variable) add_secret(secrets, zone_variable + (*zone_variable == ':'));
    add_secret(secrets, g_get_user_name());
    add_secret(secrets, g_get_host_name());
    g_autofree struct passwd *account = g_unix_get_passwd_entry(g_get_user_name(), NULL);
    if (account) add_path(secrets, account->pw_dir); /* which is user.home, whatever HOME says */
    add_path(secrets, g_get_home_dir());
    add_path(secrets, ".");
    if (program) {
        add_path(secrets, program->jdk.home);
        add_paths(secrets, program->class_path);
    }
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        add_secret(secrets, *name);
        add_secret(secrets, g_getenv(*name));
    }
    for (char **flag = options->vm.flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, "-D") && strchr(*flag, '=')) add_secret(secrets, strchr(*flag, '=') + 1);
    return secrets;
}

void secrets_free(Secrets *secrets) {
    for (size_t i = 0; i < G_N_ELEMENTS(secrets->patterns); i++)
        g_slist_free_full(secrets->patterns[i], g_free);
    g_hash_table_unref(secrets->kept);
    g_string_chunk_free(secrets->text);
    g_free(secrets);
}

/* ---- Searching ---- */

/* The first that starts at `*at` or later, or NULL. */
static const char *find_secret(const Secrets *secrets, Bytes bytes, size_t *at) {
    for (; *at + SHORTEST_SECRET <= bytes.size; ++*at) {
        for (const GSList *link = secrets->patterns[bucket_of(bytes.data + *at)]; link; link = link->next) {
            const Pattern *pattern = link->data;
            if (pattern->size <= bytes.size - *at &&
                memcmp(pattern->bytes, bytes.data + *at, pattern->size) == 0 &&
                g_hash_table_contains(secrets->kept, pattern->secret))
                return pattern->secret;
        }
    }
    return NULL;
}

static const char *find_short_secret(const Secrets *secrets, Bytes bytes) {
    char text[SHORTEST_SECRET] = {0};
    if (bytes.size >= sizeof text) return NULL;
    return g_hash_table_lookup(secrets->kept, memcpy(text, bytes.data, bytes.size));
}

bool secrets_are_in(const Secrets *secrets, Bytes bytes) {
    return find_secret(secrets, bytes, &(size_t){0});
}

bool secrets_are_exactly(const Secrets *secrets, Bytes bytes) {
    return find_short_secret(secrets, bytes);
}

bool secrets_release(Secrets *secrets, Bytes bytes) {
    guint count = g_hash_table_size(secrets->kept);
    size_t at = 0;
    for (const char *secret;
         (secret = find_secret(secrets, bytes, &at)) || (secret = find_short_secret(secrets, bytes));)
        g_hash_table_remove(secrets->kept, secret);
    return g_hash_table_size(secrets->kept) < count;
}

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
char *anonymous_message(const char *message, const Options *options) {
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
