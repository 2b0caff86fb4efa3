/* A question to the running VM, written as a word and perhaps a name: "operands", "size user", "used eden".
 * Captions, answers and facts all get their values this way, so a lesson file holds none.
 * After the word "versus", it is asked of the second of two runs. */
#pragma once

#include "lessons/probes/probes.h"

void finding_clear(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

/* In the current language. */
const char *finding_text(const Finding *finding);

typedef struct {
    const Model *own, *versus; /* the latter is NULL if there is only one run */
} Models;

/* Whether there is such a probe, whatever the state of a run. */
MUST_CHECK bool probe_check(const char *probe, Error *error);

/* What a probe that has passed probe_check finds, in words: "the size of `user`". Free it with g_free. */
char *probe_noun(const char *probe);

/* "size" for "versus size user". */
const char *probe_word(const char *probe);

/* The highlight that rings what it is about, or NULL. Free it with g_free. */
char *probe_place(const char *probe);

/* Of a probe that has passed probe_check. Fails if what it names is not there now. */
MUST_CHECK bool probe_ask(const char *probe, Models models, Finding *finding, Error *error);
