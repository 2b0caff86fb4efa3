/* Where a user is in a heap dump: a class or the dominator tree, and one object with its path and its values.
 */
#pragma once

#include "model/dump/dump_model.h"
#include "model/dump/queries.h"

/* In the dominator tree, or in the list of a class's instances. */
typedef struct {
    DumpIndex object; /* DUMP_NONE in a row that stands for `hidden` smaller ones */
    uint32_t depth, hidden;
    bool is_open;
} DumpRow;

typedef struct {
    Dump *dump;
    DumpIndex suspect; /* see dump_suspect */

    DumpOrder order;
    GPtrArray *histogram;
    const DumpClass *class; /* whose instances the rows start from; NULL for the whole tree */
    GArray *rows;           /* of DumpRow */

    DumpIndex selected; /* DUMP_NONE only if the dump has no live object */
    GArray *path;       /* of DumpLink */
    GArray *values;     /* of DumpValue */
    GArray *targets;    /* of DumpIndex, for each of those */
    GArray *visited;    /* of DumpIndex: those that were selected before */
    DumpModel *drawn;   /* the structure in which it was selected; NULL while there is none */
} Browsing;

/* It starts in the dominator tree, which is unfolded down to the suspect. */
MUST_CHECK Browsing *browsing_open(const char *path, DumpProgress *progress, Error *error);
void browsing_free(Browsing *browsing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browsing, browsing_free)

/* Lists the classes whose names have that part, in either case. */
void browsing_list_classes(Browsing *browsing, DumpOrder order, const char *part);

/* Lists its instances, and selects the largest. With NULL it goes back to the start. */
void browsing_choose_class(Browsing *browsing, const DumpClass *class);

/* Shows or hides what the object of a row dominates; or shows more of the rows that one stands for. */
void browsing_toggle(Browsing *browsing, size_t row);

/* The first draws the object's own structure, and the second keeps the one that is drawn. */
void browsing_select(Browsing *browsing, DumpIndex object);
void browsing_select_in_place(Browsing *browsing, DumpIndex object);

void browsing_go_back(Browsing *browsing);

static inline DumpRow *browsing_row(const Browsing *browsing, size_t row) {
    return &g_array_index(browsing->rows, DumpRow, row);
}

/* That of the selected object, or the number of rows. */
size_t browsing_selected_row(const Browsing *browsing);

/* What there is to say about the selected object. Free it with g_free. */
char *browsing_sentence(const Browsing *browsing);
