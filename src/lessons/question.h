/* A stop's question: what would give its answer away, and which answers a student may give. */
#pragma once

#include "lessons/script.h"

/* Whether the answer depends on which objects are alive. */
bool question_is_about_garbage(const Stop *stop);

/* Where the picture of these models would show the answer. */
typedef struct {
    Concealment concealment;
    char *place_name;
    Highlight place;
} Giveaway;

/* Fills in one that is all zero, and that must then stay where it is. */
void question_find_giveaway(const Script *script, size_t index, Models models, Giveaway *giveaway);
void giveaway_clear(Giveaway *giveaway);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Giveaway, giveaway_clear)

/* These two are in the current language. Free them with g_strfreev. */

/* Of a stop that has an answer: that among others, in an order that tells nothing; NULL if it has to be
 * typed. */
char **question_choices(const Script *script, size_t index, const Model *model);

/* The answer, and then the other ways of writing it. */
char **question_spellings(const char *probe, const Finding *answer);

/* Why one of the choices is wrong, or NULL if the lesson does not say. Free it with g_free. */
char *question_why_not(const Script *script, size_t index, const char *choice);
