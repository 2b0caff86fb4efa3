/* The optimiser's decisions in words. */
#pragma once

#include "model/mixed/versions.h"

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
