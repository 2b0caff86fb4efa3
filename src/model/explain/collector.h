/* What is said of each collector, which has a file here for that, and what those files share. */
#pragma once

#include "model/explain/draft.h"

/* The texts in these two are not yet translated. */
typedef struct {
    const char *caption, *help;
    const char *last_title, *last_help; /* of its last step, in the list of phases */
    void (*say_why)(Draft *draft, const Collection *collection);
    void (*explain_step)(Draft *draft, const Event *step); /* but for those that collector.c has */
} CollectionTexts;

typedef struct {
    const char *name;  /* as in its HeapShape */
    const char *title; /* "Mark-sweep", for a textbook model */
    const char *heap_help, *chart_help;
    const char *textbook_note; /* NULL for one of HotSpot's */
    bool has_free_list, counts_references, has_regions;
    const char *phase_helps[GC_PHASE_COUNT];
    const char *phase_titles[GC_PHASE_COUNT]; /* where spell_gc_phase does not fit */
    bool scans_cards_first;
    const char *threshold_help, *survivor_size_help, *dead_space_help; /* NULL for those of Serial */
    CollectionTexts kinds[COLLECTION_KIND_COUNT];
    void (*explain_unpaused)(Draft *draft); /* with its caption: see event_is_unpaused. May be NULL. */
} CollectorTexts;

/* NULL if there is no such collector. */
const CollectorTexts *collector_texts_find(const char *name);

/* Before the heap has been described, those of the default one. */
const CollectorTexts *collector_texts(const Model *model);

/* The phases in the order in which this collector goes through them, and what it calls each. */
GcPhase collector_phase_at(const Model *model, GcPhase position);
const char *collector_phase_title(const Model *model, GcPhase phase);

static inline const ModelSpace *space_of(const Draft *draft, SpaceId space) {
    return &draft->model->heap.spaces[space];
}

static inline SpaceId from_space(const Draft *draft) {
    return model_from_space(&draft->model->heap);
}

static inline SpaceId to_space(const Draft *draft) {
    return model_to_space(&draft->model->heap);
}

/* A size that is needed, and the room that there is. They are given in bytes if rounding would hide the
 * difference. */
typedef struct {
    const char *needed, *left;
} Fit;

Fit draft_fit(Draft *draft, uint64_t needed, uint64_t left);
Fit draft_fit_in(Draft *draft, uint64_t needed, SpaceId id);

/* Marks the object as touched, and gives its number: "#34". */
const char *draft_subject(Draft *draft, ObjectId id);

void draft_say_why_alive(Draft *draft, ObjectId id, ObjectId referrer);

/* Steps that several collectors have. */
void explain_mark(Draft *draft, const GcMarkEvent *mark);
void explain_reference(Draft *draft, const GcReferenceEvent *event);
void explain_summarised(Draft *draft, ObjectId object);
void explain_adjust(Draft *draft, const GcAdjustEvent *adjust);
void explain_slide(Draft *draft, const GcMoveEvent *move);
void explain_full_phase(Draft *draft, GcPhase phase); /* of a compaction into Old */

#define GENERATIONS_CHART_HELP                                                                          \
    N_("The bytes in use in each region as the program runs. Eden fills, a collection empties it, and " \
       "what survives piles up below. Only the values at the collections and at present are measured.")

/* What Serial and Parallel have in common. */
void explain_clean_cards(Draft *draft);
void draft_say_no_room(Draft *draft, const Collection *collection);
bool explain_young_end(Draft *draft); /* false if the promotion has failed */
void explain_full_end(Draft *draft);

/* Says whose step it is, if the collector has workers. */
void draft_say_worker(Draft *draft);

/* Parts of a young collection's `gc_move`: its badge and why the object is alive; and why its age promotes
 * it. */
void draft_begin_copy(Draft *draft, const GcMoveEvent *move);
void draft_say_age_promotes(Draft *draft, const ModelObject *object, Placement reason);
