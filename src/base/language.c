#include "base/language.h"

#include "base/common.h"

#include <stdatomic.h>

/* assets/translations/zh_CN.po as msgfmt compiles it: a header, a table of the English texts in sorted order,
 * and a table of their translations. */
static const _Alignas(uint32_t) unsigned char catalogue[] = {
#include "zh_CN.inc"
};

typedef struct {
    uint32_t magic, revision, count, originals, translations;
} Header;

typedef struct {
    uint32_t length, offset;
} Entry;

static _Atomic Language current = LANGUAGE_ENGLISH;

Language language_current(void) {
    return current;
}

void language_set(Language language) {
    current = language;
}

const char *language_code(Language language) {
    static const char *const codes[LANGUAGE_COUNT] = {"en", "zh"};
    return codes[language];
}

Language language_named(const char *name) {
    Language language = 0;
    while (language < LANGUAGE_COUNT &&
           (g_ascii_strncasecmp(name, language_code(language), 2) != 0 || g_ascii_isalpha(name[2])))
        language++;
    return language;
}

Language language_of_environment(void) {
    for (const char *const *name = g_get_language_names(); *name; name++)
        if (language_named(*name) < LANGUAGE_COUNT) return language_named(*name);
    return LANGUAGE_ENGLISH;
}

static const char *text_of(const Entry *entry) {
    return (const char *)catalogue + entry->offset;
}

static int compare_with_entry(const void *key, const void *entry) {
    return strcmp(key, text_of(entry));
}

const char *translate(const char *key, const char *text) {
    if (current == LANGUAGE_ENGLISH || !*text) return text;
    const Header *header = (const Header *)catalogue;
    const Entry *originals = (const Entry *)(catalogue + header->originals);
    const Entry *found =
        bsearch(key ? key : text, originals, header->count, sizeof *found, compare_with_entry);
    return found ? text_of((const Entry *)(catalogue + header->translations) + (found - originals)) : text;
}

/* Chinese has one form for every count, and it is filed under the singular. */
const char *translate_plural(const char *one, const char *many, unsigned long count) {
    return translate(one, count == 1 ? one : many);
}
