#include "export/secrets.h"
#include "platform/system.h"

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
    take_path(secrets, host_real_path(given));
}

static void add_paths(Secrets *secrets, const char *list) {
    g_auto(GStrv) paths = g_strsplit(list, G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **path = paths; *path; path++) add_path(secrets, *path);
}

Secrets *secrets_new(const RunOptions *options, const Program *program) {
    Secrets *secrets = g_new0(Secrets, 1);
    secrets->text = g_string_chunk_new(KB);
    secrets->kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    add_secret(secrets, g_time_zone_get_identifier(zone));
    const char *zone_variable = g_getenv("TZ");
    if (zone_variable) add_secret(secrets, zone_variable + (*zone_variable == ':'));
    add_secret(secrets, g_get_user_name());
    add_secret(secrets, g_get_host_name());
    g_autofree char *home = user_home((uid_t)user_named(g_get_user_name()));
    if (home) add_path(secrets, home); /* which is user.home, whatever HOME says */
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
