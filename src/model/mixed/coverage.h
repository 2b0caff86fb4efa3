/* Asks about the original instructions that an optimised one stands for: see optimiser/coverage.h. */
#pragma once

#include "model/compiler.h"

/* About an instruction of an original method whose code is at hand. */
typedef bool InstructionTest(const void *context, const ModelMethod *method, uint32_t pc);

/* Whether the optimised instruction covers one that passes the test. Only then is `found` written. */
bool version_finds_covered(const ModelMethod *version, uint32_t pc, InstructionTest *test,
                           const void *context, SourceSpot *found);
