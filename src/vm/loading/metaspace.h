/* Metaspace: the loaders, and all that they have defined. It is native memory, outside the heap. */
#pragma once

#include "base/arena.h"
#include "events/events.h"
#include "vm/loading/jimage.h"
#include "vm/types.h"

typedef struct {
    Ref object;
    const char *name, *version;
} Module;

struct Loader {
    LoaderId id, parent;
    LoaderKind kind;
    const char *name;
    Ref object; /* 0 for the bootstrap loader */
    Ref unnamed_module;
    GHashTable *classes;  /* name -> Class: those it has defined, and those it has found through others */
    GHashTable *packages; /* name -> Module: those of its named modules */
    Arena arena;
};

typedef struct {
    GPtrArray *loaders, *classes, *methods; /* each by id */
    Loader *bootstrap;
    Jimage *image;
    GHashTable *polymorphic_methods; /* name and descriptor -> Method: see method_handles.h */
    GQueue awaiting_initialization;
} Metaspace;

MUST_CHECK bool metaspace_init(Metaspace *metaspace, const char *java_home, Error *error);
void metaspace_clear(Metaspace *metaspace);

/* The Loader behind a ClassLoader object, or behind null. */
Loader *loader_of(Vm *vm, Ref class_loader);

/* The named module that holds a class of that name and loader, or NULL. */
Module *loader_module_of(const Loader *loader, const char *class_name);
