/* A lesson that is being edited. It is kept as the JSON of its file, so what the editor does not touch stays
 * as it was written. No change is accepted unless the lesson's reader accepts the result. */
#pragma once

#include "lessons/lesson.h"

/* Stands for a text that a lesson must have, and that has yet to be written. */
#define UNWRITTEN "…"

#define NO_STOP SIZE_MAX

/* Where in its run a stop is. */
typedef struct {
    uint64_t step;
    uint32_t chosen; /* on leaving the stop before, or 0: see model_offers_choice */
    bool is_unnamed; /* its way is a bare step so far */
    bool is_missed;  /* the run does not get there */
} StopPlace;

/* What undoing brings back. */
typedef struct {
    cJSON *root;
    GArray *moments; /* one for each stop */
    bool is_located; /* those are known */
    size_t selected; /* a stop, or NO_STOP */
} DraftState;

typedef struct {
    char *path; /* from which its programs are found */
    DraftState now;
    GArray *undone, *earlier; /* of DraftState */
    char *text;               /* of its file */
    Lesson *lesson;           /* as read from that; NULL without stops */
    uint32_t revision;        /* changes whenever the stops may be others, or elsewhere */
} Draft;

/* Takes over the root, which must be that of a lesson, or have no stops. */
Draft *draft_new(const char *path, cJSON *root);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

static inline size_t draft_count(const Draft *draft) {
    return draft->now.moments->len;
}

static inline StopPlace *draft_moment(const Draft *draft, size_t index) {
    return &g_array_index(draft->now.moments, StopPlace, index);
}

/* NO_STOP gives the lesson's own object. */
cJSON *draft_node(const Draft *draft, size_t index);

/* The stop at which the question of that one is answered. It may be the one after the last. */
size_t draft_answering_stop(const Draft *draft, size_t asking);

/* A lesson of the caller's own. */
MUST_CHECK Lesson *draft_read(const Draft *draft, Error *error);

/* The user has no file to look at, so this takes the line and the column out of a complaint about it. */
void draft_drop_place(const char *path, Error *error);

/* ---- Changing it ---- */

/* A change is made on `now` between these two. If it `is_made` and leaves a lesson, it is kept; otherwise all
 * is as it was. One that `merges` is undone together with the one before. */
void draft_begin(Draft *draft);
bool draft_end(Draft *draft, bool is_made, bool merges, Error *error);

/* False if there is nothing to undo, or to redo. */
bool draft_undo(Draft *draft, bool redoes);

/* Keeps the points and the rings on their lines when a source file has been edited. */
void draft_follow_edit(Draft *draft, const char *file, const char *const *before, const char *const *after);

/* Takes over the item, and with NULL removes the member. One that is there keeps its place. */
void json_set(cJSON *object, const char *name, cJSON *item);

/* A list in place of a member that may be one value, or missing. */
cJSON *json_make_list(cJSON *object, const char *name);
