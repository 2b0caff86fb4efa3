/* A heap dump as a Model, so that the Objects view can draw it. An object is brought in from the file when
 * it is first looked up, so the model holds only what has been looked at. Its id is its DumpIndex, and
 * garbage counts as freed. There are no threads, and classes have no static fields. */
#pragma once

#include "model/dump/dump.h"
#include "model/heap/variables.h"

typedef struct {
    const Dump *dump;
    Model *model;
    DumpIndex start; /* see dump_model_owner */

    /* The HeldReferences that the picture starts from: that object or, if it is a class, its static fields.
     */
    GArray *held;
} DumpModel;

/* It starts from the object's owner. */
DumpModel *dump_model_new(const Dump *dump, DumpIndex object);
void dump_model_free(DumpModel *dumped);

/* The collection or the text that the object is the array or the inner map of; otherwise the object. */
DumpIndex dump_model_owner(const DumpModel *dumped, DumpIndex object);
