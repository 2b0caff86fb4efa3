/* What the window's header says about a run, which its events do not tell. */
#pragma once

#include "base/common.h"

/* The strings are valid UTF-8, never NULL, and its own. */
typedef struct {
    char *title;        /* Main.java */
    char *flags;        /* the heap's and the stack's, as they were written */
    char *java_command; /* runs the same on HotSpot */
    bool is_scale_model, is_into_library;
} Description;

void description_clear(Description *description);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

Description description_copy(const Description *description);

/* Free it with g_free. */
char *description_to_json(const Description *description);

/* What the JSON leaves out is empty or false. */
MUST_CHECK bool description_from_json(Bytes text, Description *description);
