/* A stop's question: what would give its answer away, and which answers a student may give. */
#pragma once

#include "lessons/script.h"

/* What the picture of a stop keeps back for the questions that are open there: its own, and earlier ones
 * whose answers are still to come. */
typedef struct {
    bool is_any_open;
    bool hides_garbage;
    Concealment *concealments; /* where the picture of these models would show an answer */
    size_t concealment_count;
    Arena arena;
} OpenQuestions;

OpenQuestions open_questions_at(const Script *script, size_t index, Models models);
void open_questions_clear(OpenQuestions *open);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenQuestions, open_questions_clear)

/* The rest are in the current language. */

/* It tells where the answer comes, if that is later. Free it with g_free. */
char *question_label(const Lesson *lesson, const Stop *stop);

/* AnswerChoices: the answer among others, in an order that tells nothing. None if there is no answer, or it
 * has to be typed. They are the lesson's distractors; with a `model`, a probe that has only a few findings
 * needs none. Free them with g_array_unref. */
GArray *question_choices(const Script *script, size_t index, const Model *model);

/* The answer, and then the other ways of writing it. Free them with g_strfreev. */
char **question_spellings(const char *probe, const Finding *answer);
