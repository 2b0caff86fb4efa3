/* What people ask of a heap dump. Free each `char *` with g_free, and each array with its unref. */
#pragma once

#include "model/dump/dump.h"

/* The DumpClasses that have instances, with the most bytes first. */
typedef enum { DUMP_BY_SHALLOW, DUMP_BY_COUNT, DUMP_BY_RETAINED } DumpOrder;
GPtrArray *dump_histogram(const Dump *dump, DumpOrder order);

/* The DumpIndexes of the `most` that retain the most, in that order: of a class's instances or, without a
 * class, of the objects whose immediate dominator is given. `total` is how many there are. Each takes one
 * pass. */
GArray *dump_largest(const Dump *dump, const DumpClass *class, DumpIndex dominator, uint32_t most,
                     uint32_t *total);

/* Where memory piles up: down the dominator tree from its largest branch, for as long as one object retains
 * most of that. DUMP_NONE if nothing is reachable. */
DumpIndex dump_suspect(const Dump *dump);

/* ---- One object ---- */

/* "HashMap$Node", "byte[4000]" or "class Main". */
char *dump_title(const Dump *dump, DumpIndex index);

/* The start of a String's text, in UTF-8; NULL for any other object. */
char *dump_text(const Dump *dump, DumpIndex index);

/* The first DumpValues of an object. */
GArray *dump_values(const Dump *dump, DumpIndex index, uint32_t most);

/* Where one of them leads; DUMP_NONE for null, and for an object that is not dumped. */
DumpIndex dump_target(const Dump *dump, DumpIndex holder, const DumpValue *value);

/* "next", "[3]"; and a value as in source, or a reference as an address. */
char *dump_spell_place(const DumpValue *value);
char *dump_spell_value(const DumpValue *value);

/* ---- Paths ---- */

typedef struct {
    DumpIndex object;
    DumpValue reference; /* to it, in the object before; nothing in the first link */
    uint32_t left_out;   /* so many objects lie before it that the path does not list */
} DumpLink;

/* The DumpLinks of a shortest path from a root; of a long one, both ends. Empty for garbage. */
GArray *dump_path(const Dump *dump, DumpIndex index);

/* Why the first object of a path is a root. */
const DumpRoot *dump_root_of(const Dump *dump, DumpIndex index);

/* For a root in a frame: Main.run(Main.java:12). Otherwise NULL. */
const char *dump_root_frame(const Dump *dump, const DumpRoot *root);

typedef struct {
    const char *name, *title; /* in JSON; for people, not yet translated */
} DumpRootKind;

DumpRootKind dump_root_kind(const DumpRoot *root);
