/* The optimiser's decisions in words. */
#pragma once

#include "model/code/versions.h"

typedef struct {
    const char *title; /* "No escape"; NULL if there is nothing to say */
    char *text;
} Verdict;

void verdict_clear(Verdict *verdict);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* What was decided about an instruction in making this version: an allocation, a call or a lock. */
Verdict verdict_of_version(const ModelMethod *version, SourceSpot spot);

/* About the instruction at a pc of any method, in either mode. `version` is the optimised one that counts, or
 * NULL; without it only an allocation gets a verdict, which is then foretold. */
Verdict verdict_at(const Model *model, const ModelMethod *method, uint32_t pc, const ModelMethod *version);

/* ---- Forecasts ---- */

/* Runs escape analysis on the model, for a method that the VM has not optimised, or never will. The model has
 * the code of the program's classes only, so a verdict that hangs on the library is REASON_UNSEEN. */

typedef struct {
    EscapeReason reason;
    const ModelClass *class; /* these three name the instruction that decides */
    const Member *method;
    uint16_t pc;
} Forecast;

/* For the allocation at that pc of an original method. False if the optimiser would not judge it. */
MUST_CHECK bool forecast_allocation(const Model *model, const ModelMethod *method, uint32_t pc,
                                    Forecast *forecast);
