/* The language that users read. It belongs to the whole process, as a locale does, and may change at any
 * time.
 *
 * The names and the catalogue are gettext's, but not the lookup: the C library's does not translate unless
 * the language's locale is installed, which a teacher's machine may well lack. */
#pragma once

#include <glib/gi18n.h>

typedef enum { LANGUAGE_ENGLISH, LANGUAGE_CHINESE, LANGUAGE_COUNT } Language;

Language language_current(void);
void language_set(Language language);

/* As --lang spells it: "en" or "zh". */
const char *language_code(Language language);

/* Takes a code or a locale's name, such as zh_CN.UTF-8. Gives LANGUAGE_COUNT for any other language. */
Language language_named(const char *name);

/* By LANGUAGE, LC_ALL, LC_MESSAGES and LANG. */
Language language_of_environment(void);

/* Both give the English if there is no translation. `key` is NULL, or the text after its context and \004. */
const char *translate(const char *key, const char *text) G_GNUC_FORMAT(2);
const char *translate_plural(const char *one, const char *many, unsigned long count) G_GNUC_FORMAT(1)
    G_GNUC_FORMAT(2);

#undef _
#undef C_
#undef ngettext
#define _(text) translate(NULL, text)
#define C_(context, text) translate(context "\004" text, text)
#define ngettext translate_plural
