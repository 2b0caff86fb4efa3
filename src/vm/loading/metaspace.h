/* Metaspace: the loaders, and all that they have defined. It is native memory, outside the heap. */
#pragma once

#include "vm/loading/jimage.h"
#include "vm/types.h"
#include "vm/vm.h"

/* In bytes. The class space is the part that holds what compressed class pointers point to. */
typedef struct {
    size_t class_space, other;
} MetaspaceUsage;

typedef struct {
    Ref object;
    const char *name, *version;
    bool has_location; /* one that is made at run time, as for a proxy, has none */
} Module;

struct Loader {
    LoaderId id, parent;
    LoaderKind kind;
    const char *name;
    Ref object; /* 0 for the bootstrap loader */
    Ref unnamed_module;
    GHashTable *classes;  /* name -> Class: those it has defined, and those it has found through others */
    GHashTable *exports;  /* those of its packages that are exported to code on a class path */
    GHashTable *packages; /* name -> Module: those of its named modules */
    Arena arena;
    MetaspaceUsage usage;
    GPtrArray *roots;      /* of Ref *: those that go with it, if it can be unloaded */
    bool is_of_reflection; /* for one of the accessors that it generates, which break the rules on purpose */
    bool is_reached;       /* by the full collection in progress */
};

typedef struct {
    GPtrArray *loaders, *classes, *methods; /* each by id; NULL for what has been unloaded */
    GPtrArray *custom_loaders;              /* those that are still loaded */
    MetaspaceUsage usage;
    size_t trigger; /* the committed size beyond which a full collection is run */
    Loader *bootstrap;
    Jimage *image;
    const char *program_source; /* the URL of the jar or folder with the main class or the test; or NULL */
    GHashTable *polymorphic_methods; /* name and descriptor -> Method: see invoke/linkage.h */
    GHashTable *constraints;         /* see constraints.c */
    GQueue awaiting_initialization;
} Metaspace;

MUST_CHECK bool metaspace_init(Metaspace *metaspace, const VmOptions *options, Error *error);
void metaspace_clear(Metaspace *metaspace);

/* The Loader behind a ClassLoader object, or behind null. */
Loader *loader_of(Vm *vm, Ref class_loader);

/* Frees the loaders that a full collection has not reached, with all that they have defined. */
void metaspace_unload(Vm *vm);

/* The named module that holds a class of that name and loader, or NULL. */
Module *loader_module_of(const Loader *loader, const char *class_name);
const Module *class_module(const Class *class); /* an array is in that of its elements */

/* ---- Its size ---- */

/* How much of HotSpot's metaspace the classes would take, and its limits. This VM's own structures differ, so
 * the figures are an estimate from each class file. */

size_t metaspace_used(const MetaspaceUsage *usage);
size_t metaspace_committed(const MetaspaceUsage *usage);
size_t metaspace_commit(size_t used); /* for one of the two parts */

size_t metaspace_class_space_limit(const HeapOptions *options);

/* Makes room for a class whose supertypes are loaded. May collect, and may throw OutOfMemoryError. */
MUST_CHECK bool metaspace_reserve(Thread *thread, const Class *class);

/* After a full collection: leaves the classes room to grow before they cause the next. */
void metaspace_raise_trigger(Vm *vm);
