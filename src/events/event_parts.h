/* What the events of every area are made of. */
#pragma once

#include "base/common.h"

/* An object's number, which survives every move; 0 is null. The program's objects count from 1. Those that
 * the JDK makes for its own housekeeping, the runtime objects, have the top bit set. */
typedef uint32_t ObjectId;
#define RUNTIME_OBJECT_BIT 0x80000000U

/* These are small and dense, and 0 means none. A thing is described before an event refers to it, except
 * that inside a keyframe an object may be named before it is allocated. */
typedef uint32_t LoaderId, ClassId, MethodId, ThreadId;

typedef struct {
    uint64_t number;
    ThreadId thread;
} Step;

/* For each event, FIELDS_OF_ lists its fields as the codec writes them, with the highest value that each may
 * have.
 *
 * A field is known by its place in its list, and is 0 until an event has set it. So put a new one last, and
 * let 0 mean what was true before it: old recordings then keep opening. A field that is missing from its list
 * stops the build of codec/fields.c with "missing initializer". */
#define ANY_VALUE UINT64_MAX /* that its type can hold */
#define MOST_STEPS (UINT64_C(1) << 62)
#define MOST_BYTES (UINT64_C(1) << 40)

#define STEP_FIELDS(F) F(step.number, MOST_STEPS) F(step.thread, ANY_VALUE)
