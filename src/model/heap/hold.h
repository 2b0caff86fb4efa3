/* Why an object is alive, and what is alive because of it. */
#pragma once

#include "model/heap/reachability.h"

typedef enum {
    /* These begin a path. */
    LINK_VARIABLE,      /* local slot `index` of frame `depth` of `thread`, with a variable in scope */
    LINK_STALE_SLOT,    /* the same without one */
    LINK_OPERAND,       /* slot `index` of that frame's operand stack */
    LINK_LIBRARY_FRAME, /* some slot of that frame, which is folded */
    LINK_RUNNING_CLASS, /* the loader of that frame's class */
    LINK_THREAD,        /* what the VM holds for `thread` */
    LINK_JVM,           /* what it holds for itself */
    /* This begins one unless a custom loader has defined the class. */
    LINK_STATIC, /* `field` */
    /* These lead on from `holder`. */
    LINK_FIELD,        /* `field` */
    LINK_ELEMENT,      /* number `index` */
    LINK_LOADER,       /* to the loader of its class */
    LINK_LOADER_KEEPS, /* from a loader to one of its classes or of their constants */
} LinkKind;

/* One reference. Members that its kind does not mention are 0. */
typedef struct {
    LinkKind kind;
    ObjectId holder, target;
    ThreadId thread;
    uint32_t depth, index;
    const ModelField *field;
} Link;

typedef struct PathSearch PathSearch;

typedef struct {
    ObjectId object;
    Reach reach;

    /* The Links of a shortest path from a root, with no weak one if that is possible; none for garbage, nor
     * if it can only lead through summarised objects. Of equally short paths it is that from the root which a
     * student would think of first. */
    GArray *path;

    /* What would be garbage without it, itself included and runtime objects left out. Not true of a
     * summarised heap. */
    uint64_t kept_count, kept_bytes;

    PathSearch *search; /* until those are known */
} Hold;

/* NULL if there is no such object. It lasts until the next call, or until the model changes. */
const Hold *model_hold(const Model *model, ObjectId id);

/* Works towards that for about `effort` objects, and tells if it is ready. It starts afresh at each step. */
bool model_hold_some(const Model *model, ObjectId id, size_t effort);

void hold_free(Hold *hold);

static inline const Link *hold_link(const Hold *hold, size_t index) {
    return &g_array_index(hold->path, Link, index);
}

/* NULL unless the link lies in a frame. */
const ModelFrame *link_frame(const Model *model, const Link *link);

/* The reference as the source would name it: "user", "Leak.cache", "next", "[3]". NULL if it has no such
 * name. Free it with g_free. */
char *link_name(const Model *model, const Link *link);

/* What kind of reference it is, as JSON spells it: "variable". */
const char *link_kind_name(LinkKind kind);
