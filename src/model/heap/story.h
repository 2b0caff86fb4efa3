/* The life of one object, as far as the run is known. It borrows nothing from a model, since it outlasts the
 * object and perhaps its class; and it holds facts, which are put into words only when they are shown. */
#pragma once

#include "model/heap/hold.h"

typedef enum {
    CHAPTER_ALLOCATED,
    CHAPTER_MOVED,
    CHAPTER_WEAKENED,  /* it loses its last strong reference */
    CHAPTER_FINALIZED, /* a collection keeps it for its finalizer */
    CHAPTER_DROPPED,   /* it loses its last reference of any kind */
    CHAPTER_FREED,
} ChapterKind;

/* An instruction. `op` is NULL if there is none. */
typedef struct {
    const char *op, *class_name, *method, *spelled; /* the last as spell_site gives it */
    int pc, line;
} Mention;

/* The reference whose loss has cut an object off. */
typedef struct {
    bool is_known; /* it is not if the object was born and lost within one step */
    LinkKind kind;
    bool is_weak;
    ObjectId holder, target; /* the target is the object, or one through which it was reached */
    const char *name;        /* see link_name */
    const char *frame;
} Loss;

typedef struct {
    ChapterKind kind;
    uint64_t step;
    bool precedes_run; /* it happened before step 0 */
    Mention instruction;
    bool is_collectors; /* the step is one of this collection: */
    Collection collection;

    Address from, to; /* a move has both, an allocation the second, and the freeing the first */
    uint32_t age;     /* afterwards */
    Placement reason;
    uint64_t room;      /* that the object was measured against, if its size was the reason */
    LimitsEvent limits; /* as they were */
    Loss loss;
} Chapter;

typedef struct Story {
    ObjectId object;
    const char *class_name, *type; /* NULL until it has been found: "[I" and "int[3]" */
    uint64_t size;
    GArray *chapters; /* in the order of their steps */
    GStringChunk *texts;

    /* How far it has been written: */
    uint32_t run;         /* see session_run_number */
    bool is_begun;        /* if not, the rest means nothing */
    uint64_t end;         /* it tells of all steps before this one */
    Reach reach;          /* at that step; garbage if the object is not there */
    uint32_t collections; /* finished by then */
    bool has_gaps;        /* the heap has been summarised, so some of it may be missing */
    uint64_t followed_to; /* the moves are known up to this step, which may lie beyond `end` */
} Story;

Story *story_new(ObjectId object, uint32_t run);
Story *story_keep(Story *story);
void story_release(Story *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Story, story_release)

static inline Chapter *story_chapter(const Story *story, size_t index) {
    return &g_array_index(story->chapters, Chapter, index);
}

/* The latest one of that kind, or NULL. */
const Chapter *story_find(const Story *story, ChapterKind kind);

/* Notes what the object is. */
void story_introduce(Story *story, const ModelObject *object);

/* A chapter for the step that the model stands before, with its instruction or its collection. */
Chapter story_draft(Story *story, ChapterKind kind, const Model *model);

Mention story_mention(Story *story, const Model *model, Site site);
Loss story_loss(Story *story, const Model *model, const Link *link);

/* Puts it in its place. */
void story_add(Story *story, Chapter chapter);

/* A few words, and a sentence or two with the reason. Free both with g_free. */
char *chapter_title(const Model *model, const Chapter *chapter);
char *chapter_explanation(const Story *story, const Chapter *chapter);

/* "new · Leak.java:12" or "GC(3)"; NULL if it has neither. Free it with g_free. */
char *chapter_cause(const Chapter *chapter);
