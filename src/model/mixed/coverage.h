/* Many instructions leave no trace in optimised code. So that a breakpoint on one is still met, an optimised
 * instruction covers its own origin and those that have vanished just before it; and so for each inlined call
 * that it is the first of. */
#pragma once

#include "model/compiler.h"

/* About an instruction of an original method whose code is at hand. */
typedef bool InstructionTest(const void *context, const ModelMethod *method, uint32_t pc);

/* Whether the optimised instruction covers one that passes the test. Only then is `found` written. */
bool version_finds_covered(const ModelMethod *version, uint32_t pc, InstructionTest *test,
                           const void *context, SourceSpot *found);
