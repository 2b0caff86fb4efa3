/* Text of a lesson, in each language that it has. In a stop's text, a probe in braces stands for what the VM
 * answers there: "Eden holds {used eden}." A brace that is meant as one is doubled, except in fenced code. */
#pragma once

#include "lessons/json_file.h"

enum { PHRASE_MOST_CHARACTERS = 600 };

/* The strings of the file. All are NULL if it is absent. */
typedef struct {
    const cJSON *in[LANGUAGE_COUNT];
} Phrase;

/* `node` is a string, which serves every language, an object by language, or NULL. */
MUST_CHECK bool phrase_read(const JsonFile *file, const cJSON *node, int most_characters, Phrase *phrase,
                            Error *error);

/* The current language if it has that, and otherwise the other. */
Language phrase_language(Phrase phrase);

/* In that language; NULL if it is absent. */
const char *phrase_text(Phrase phrase);

/* The probes in a text. Free them with g_strfreev. */
char **phrase_probes(const char *text);

/* `findings` holds the Findings by probe, and a question mark stands for one that it lacks. NULL if the
 * phrase is absent. Free it with g_free. */
char *phrase_fill(Phrase phrase, GHashTable *findings);
