/* What must be true at a stop. Facts are a JSON object: each name is a probe, and each value what it must
 * find, as text, a number, or { "contains", "least", "most" }. NULL stands for no facts. */
#pragma once

#include "lessons/json_file.h"
#include "lessons/probe.h"

#include <cJSON.h>

/* One way in which a run differs from what a stop says of it, as it may with another JDK, an edited program
 * or a later jvmscope. It is put into words only when it is shown, since the language can change. */
typedef enum {
    DISCREPANCY_FALSE_FACT,
    DISCREPANCY_NOTHING_FOUND, /* what a probe names is not there */
    DISCREPANCY_EARLY_POINT,   /* it comes before the previous stop */

    /* With these, the stop is not reached: */
    DISCREPANCY_MISSED_POINT,
    DISCREPANCY_UNFULFILLED, /* the run ends before "until" holds */
    DISCREPANCY_TOO_FEW_STEPS,
    DISCREPANCY_THREAD_NOT_READY,
    DISCREPANCY_VALUE_NOT_OFFERED,
    DISCREPANCY_AFTER_MISSED_STOP, /* its way leads on from a stop that is not reached */
} DiscrepancyKind;

typedef struct {
    DiscrepancyKind kind;
    char *subject;      /* the probe, the point or the thread, if it has one */
    const cJSON *claim; /* the false fact, or the facts of "until" */
    Finding finding;    /* what is true instead of a false fact */
} Discrepancy;

/* An array of them, which owns what they hold. */
GArray *discrepancies_new(void);

/* Takes over the finding, and copies the subject. One that says nothing new is dropped. */
void discrepancies_add(GArray *discrepancies, DiscrepancyKind kind, const char *subject, const cJSON *claim,
                       Finding finding);

/* A few sentences for the audience, with backticks around code; NULL if none. Free it with g_free. */
char *discrepancies_text(const GArray *discrepancies);

/* ---- Facts ---- */

/* Whether they are written properly. */
MUST_CHECK bool facts_check(const JsonFile *file, const cJSON *facts, Error *error);

bool facts_hold(const cJSON *facts, Models models);

/* The same, but says which one does not, and what is true instead. */
MUST_CHECK bool facts_require(const JsonFile *file, const cJSON *facts, Models models, Error *error);

/* Adds a Discrepancy for each that does not hold. */
void facts_compare(const cJSON *facts, Models models, GArray *discrepancies);
