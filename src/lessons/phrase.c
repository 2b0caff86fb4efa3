#include "lessons/phrase.h"

#include "lessons/probe.h"
#include "ui/lesson/blocks.h"

static bool check_text(const JsonFile *file, const cJSON *node, int most_characters, Error *error) {
    if (!cJSON_IsString(node) || !*node->valuestring)
        return json_file_refuse(file, node, error, _("This must be some text in double quotes."));
    return g_utf8_strlen(node->valuestring, -1) <= most_characters ||
           json_file_refuse(file, node, error,
                            _("This text has more than %d characters. Shorten it, or use two stops."),
                            most_characters);
}

bool phrase_read(const JsonFile *file, const cJSON *node, int most_characters, Phrase *phrase, Error *error) {
    *phrase = (Phrase){0};
    if (!node) return true;
    if (!cJSON_IsObject(node) || !node->child) {
        phrase->in[LANGUAGE_ENGLISH] = node;
        return check_text(file, node, most_characters, error);
    }
    const char *codes[LANGUAGE_COUNT + 1] = {NULL};
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        codes[language] = language_code(language);
    if (!json_file_check_members(file, node, codes, error)) return false;
    for (const cJSON *text = node->child; text; text = text->next) {
        if (!check_text(file, text, most_characters, error)) return false;
        phrase->in[language_named(text->string)] = text;
    }
    return true;
}

Language phrase_language(Phrase phrase) {
    Language language = language_current();
    for (Language other = 0; other < LANGUAGE_COUNT && !phrase.in[language]; other++) language = other;
    return language;
}

const char *phrase_text(Phrase phrase) {
    return cJSON_GetStringValue(phrase.in[phrase_language(phrase)]);
}

/* With both fences; 0 unless such code begins here. */
static size_t fenced_length(const char *at) {
    const char *end = g_str_has_prefix(at, FENCE) ? strstr(at + strlen(FENCE), FENCE) : NULL;
    return end ? (size_t)(end - at) + strlen(FENCE) : 0;
}

/* Copies text to `out` up to the next probe, and gives that; or NULL at the end. */
static char *next_probe(const char **at, GString *out) {
    while (**at) {
        size_t code = fenced_length(*at);
        g_string_append_len(out, *at, (gssize)code);
        *at += code;
        if (code) continue;
        char character = *(*at)++;
        bool is_doubled = (character == '{' || character == '}') && **at == character;
        const char *end = character == '{' && !is_doubled ? strchr(*at, '}') : NULL;
        if (end) {
            char *probe = g_strndup(*at, (size_t)(end - *at));
            *at = end + 1;
            return probe;
        }
        g_string_append_c(out, character);
        *at += is_doubled;
    }
    return NULL;
}

char **phrase_probes(const char *text) {
    g_autoptr(GString) between = g_string_new(NULL);
    GPtrArray *probes = g_ptr_array_new();
    do g_ptr_array_add(probes, next_probe(&text, between));
    while (probes->pdata[probes->len - 1]);
    return (char **)g_ptr_array_free(probes, false);
}

/* A backtick that the program has printed must not open a stretch of code. */
char *phrase_fill(Phrase phrase, GHashTable *findings) {
    const char *at = phrase_text(phrase);
    if (!at) return NULL;
    GString *out = g_string_new(NULL);
    for (char *probe; (probe = next_probe(&at, out)); g_free(probe)) {
        size_t start = out->len;
        const Finding *finding = g_hash_table_lookup(findings, probe);
        g_string_append(out, finding ? finding_text(finding) : "(?)");
        g_strdelimit(out->str + start, "`", '\'');
    }
    return g_string_free(out, false);
}
