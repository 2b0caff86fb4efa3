/* The kinds of probes. Each file here has a table of those about one part of the VM. */
#pragma once

#include "model/classes/lookup.h"
#include "model/state/spelling.h"

typedef struct {
    char *text;   /* in English, so that a fact is the same in every language */
    bool is_term; /* it has a translation */
    bool is_number, is_size;
    int64_t number; /* a size is in bytes */
} Finding;

/* What the name after a probe's word stands for. */
typedef enum {
    ABOUT_RUN,      /* there is no name */
    ABOUT_THREAD,   /* without a name, the current one */
    ABOUT_FRAME,    /* likewise, and it must have a frame of the program's */
    ABOUT_VARIABLE, /* which may be null, or the number of an object that has been freed */
    ABOUT_OBJECT,
    ABOUT_SPACE,
    ABOUT_CLASS,  /* which need not be loaded */
    ABOUT_METHOD, /* which the probe looks for itself */
} About;

/* Only what the probe is about is filled in. */
typedef struct {
    const Model *model;
    const char *name;
    const ModelThread *thread;
    const ModelFrame *frame;
    Variable variable;
    const ModelObject *object;
    SpaceId space;
    const ModelClass *class;
} Probed;

typedef struct {
    const char *word;
    About about;
    Finding (*ask)(const Probed *probed);
    const char *noun; /* for what it finds, with %s for a name that it needs */
} ProbeKind;

/* Each ends with one that has no word. */
extern const ProbeKind thread_probes[], object_probes[], heap_probes[], class_probes[];

/* ---- Making findings ---- */

static inline GPtrArray *list_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

Finding found_text(char *text);
Finding found_term(const char *term);
Finding found_number(int64_t number);
Finding found_size(uint64_t bytes);
/* Joins the strings with commas, and frees the array. */
Finding found_list(GPtrArray *items, const char *term_for_none);
char *name_object(const ModelObject *object);
Finding found_space(const Model *model, SpaceId space);
