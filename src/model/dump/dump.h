/* A heap dump, HotSpot's or ours, as a graph of objects.
 *
 * Only the graph is in memory, in plain arrays of some 40 bytes an object. Values stay in the file and are
 * read when they are asked for. Objects are numbered from 1 in the order of the file. Number 0 stands for the
 * set of GC roots: it refers to each of them, and so it is where paths start and the dominator tree has its
 * root. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "events/hprof.h"
#include "model/dump/dump_file.h"

typedef uint32_t DumpIndex;
#define DUMP_ROOTS ((DumpIndex)0)
#define DUMP_NONE ((DumpIndex)UINT32_MAX)

enum { DUMP_WORD = 8, DUMP_OFFSET_BITS = 40, DUMP_CLASS_BITS = 24, DUMP_SAMPLES = 16 };

/* A field, an element, or something else that an object holds. */
typedef struct {
    const char *name; /* NULL for an element */
    uint32_t index;   /* of an element */
    char type;        /* a descriptor letter; L for any reference */
    bool is_static, is_weak;
    uint64_t bits; /* a reference is an address */
} DumpValue;

typedef struct DumpClass DumpClass;
struct DumpClass {
    const char *name; /* as in source: java.util.HashMap$Node[] */
    uint32_t number;
    uint64_t address, super_address, loader;
    const DumpClass *super;
    bool is_defined;
    DumpValue *fields, *statics; /* its own. The statics end with what else the class holds. */
    uint32_t field_count, static_count;
    uint64_t primitive_bytes, reference_count; /* of an instance, with what it inherits */

    /* Of its instances, garbage included. Those that one of them dominates are retained only once. */
    uint32_t count;
    uint64_t shallow, retained;
    DumpIndex samples[DUMP_SAMPLES]; /* the last, in no order */
};

typedef struct {
    uint64_t address;
    uint64_t offset : DUMP_OFFSET_BITS; /* of its sub-record */
    uint64_t class : DUMP_CLASS_BITS;
} DumpObject;

typedef struct {
    uint64_t address;
    HprofSubrecord kind;
    uint32_t thread, depth; /* 0 and UINT32_MAX where they do not apply */
} DumpRoot;

typedef struct {
    DumpFile *file;
    uint32_t id_size;
    Arena arena;
    GPtrArray *classes;
    GHashTable *classes_by_address;
    GHashTable *stacks; /* by a thread's serial number: the frames, as a stack trace spells them */
    GArray *roots;      /* of DumpRoot */

    /* These are by DumpIndex. Sizes are in DUMP_WORDs. */
    GArray *objects;
    uint32_t *shallow, *retained;
    uint32_t *first_edge; /* one more than there are objects */
    DumpIndex *dominator; /* DUMP_NONE unless strong references reach it */
    DumpIndex *referrer;  /* on a shortest path from a root */
    GArray *edges;        /* of DumpIndex: where the strong references lead; DUMP_ROOTS for nowhere */

    uint64_t total_bytes;
    uint32_t reachable_count;
} Dump;

/* x.hprof or x.hprof.gz; and x.hprof.1, as HotSpot names a second one. */
bool dump_is_named(const char *path);

/* If it is cancelled, it fails without an error. */
MUST_CHECK Dump *dump_open(const char *path, DumpProgress *progress, Error *error);
void dump_free(Dump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

static inline const DumpObject *dump_object(const Dump *dump, DumpIndex index) {
    return &g_array_index(dump->objects, DumpObject, index);
}

static inline DumpClass *dump_class_of(const Dump *dump, DumpIndex index) {
    return dump->classes->pdata[dump_object(dump, index)->class];
}

/* For a table whose keys point to addresses, which differ in few of their bits. */
static inline guint dump_address_hash(const void *address) {
    return (guint)(*(const uint64_t *)address * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* The class that a java.lang.Class stands for; NULL for any other address. */
static inline DumpClass *dump_class_at(const Dump *dump, uint64_t address) {
    return g_hash_table_lookup(dump->classes_by_address, &address);
}

static inline DumpIndex dump_edge(const Dump *dump, uint32_t edge) {
    return g_array_index(dump->edges, DumpIndex, edge);
}

static inline uint64_t dump_shallow(const Dump *dump, DumpIndex index) {
    return (uint64_t)dump->shallow[index] * DUMP_WORD;
}

/* Its own size and that of all that it dominates; 0 unless it is reachable. */
static inline uint64_t dump_retained(const Dump *dump, DumpIndex index) {
    return (uint64_t)dump->retained[index] * DUMP_WORD;
}

/* ---- The stages of opening one ---- */

/* See dump_step. */
static inline bool dump_goes_on(const Dump *dump, DumpStage stage, uint64_t done, uint64_t total) {
    return dump_step(dump->file->progress, stage, done, total);
}

/* Reads the classes, the roots and the stacks, and notes where each object is. */
MUST_CHECK bool dump_read_records(Dump *dump, Error *error);

/* Fills in `dominator`, `retained` and the classes' retained sizes. */
void dump_find_dominators(Dump *dump);

/* ---- Values ---- */

/* Of a value in the file; 0 if the letter is no type's. */
uint32_t dump_size_of(const Dump *dump, char type);

static inline char dump_read_type(DumpFile *file) {
    uint64_t code = dump_file_read(file, 1);
    return code < sizeof HPROF_TYPES - 1 ? HPROF_TYPES[code] : '?';
}

/* The start of an object's sub-record. */
typedef struct {
    HprofSubrecord tag;
    uint64_t address, class_address;
    uint32_t length; /* an array's elements, or an instance's bytes */
    char element;    /* 0 unless it is an array */
} DumpHeader;

/* Reads up to the values; of a class, only the address. */
DumpHeader dump_read_header(const Dump *dump, HprofSubrecord tag);
DumpHeader dump_header_of(const Dump *dump, DumpIndex index);

/* It ends the visit with false, and must not read the dump itself. */
typedef bool DumpVisitor(void *context, const DumpValue *value);

/* Goes on after the header that has just been read for that object. */
void dump_visit_values(const Dump *dump, DumpIndex index, DumpHeader header, DumpVisitor *visit,
                       void *context);
