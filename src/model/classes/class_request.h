/* A request for a class, on its way up to a loader's parents and down again. Delegation is ordinary Java
 * code, so all of this is read from the calls of loadClass on the current thread's stack. */
#pragma once

#include "model/state/model.h"

typedef enum {
    REQUEST_ASKED,     /* the holder has just got it */
    REQUEST_MISSED,    /* the holder gives it back with nothing */
    REQUEST_SEARCHING, /* the holder looks for the class itself */
    REQUEST_FOUND,     /* the holder defines the class, or has defined it */
} RequestState;

typedef struct {
    char *name;                /* NULL if there is no request */
    const ModelLoader *origin; /* the loader that was asked first */
    const ModelLoader *holder; /* the one that has it now */
    GSList *passers; /* the loaders that have passed it on, which need not have been to their parents */
    RequestState state;
    bool have_parents_missed; /* those of the holder. A loader of the program's need not ask them at all. */
    char *subtype;            /* the class that cannot be defined without this one, or NULL */
} ClassRequest;

/* The innermost one, if one request has led to another. */
ClassRequest class_request_find(const Model *model);
void class_request_clear(ClassRequest *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClassRequest, class_request_clear)
