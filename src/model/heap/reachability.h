/* Which objects are alive, and which belong to another. Both cost nothing while nobody looks. */
#pragma once

#include "model/state/model.h"

typedef enum {
    REACH_GARBAGE,
    REACH_WEAK, /* only through a soft, weak or phantom reference */
    REACH_STRONG,
} Reach;

/* In a summarised heap every object is presumed to be alive, since a summarised one may refer to it. */
Reach model_reach(const Model *model, const ModelObject *object);

/* By the references of the objects that the model has. */
Reach model_traced_reach(const Model *model, const ModelObject *object);

/* The first such question marks the whole heap. Whoever cannot wait for that has it done in parts beforehand,
 * each of about `effort` objects, until this gives true. The model may move on in between. */
bool model_mark_some(const Model *model, size_t effort);
bool model_is_marked(const Model *model);
bool model_is_marking(const Model *model); /* that has been begun, and is not done */

/* The ModelObjects that refer to it, dead or alive, in no order and perhaps repeated. Free the array. */
GPtrArray *model_referrers(const Model *model, const ModelObject *object);

/* A space with more than this is only ever shown as a map. */
enum { MOST_OBJECTS_WITH_CARDS = 20000 };

/* The library object of which this one is an internal part, as a byte[] is of its String; otherwise 0. An
 * owner never has an owner itself, and neither is a runtime object. Nothing in a space that is too
 * crowded for cards is an owner. */
ObjectId model_owner(const Model *model, const ModelObject *object);

Analysis *analysis_new(void);
void analysis_free(Analysis *analysis);

/* Sees each event that is no step, just before it is folded. */
void analysis_note(const Model *model, const Event *event);

/* While a snapshot is restored: before each object that is replaced, which is of the same class and size if
 * both are given; and at the end. Any other change, such as one to the classes or the VM's roots, needs
 * analysis_forget. */
void analysis_note_restoring(const Model *model, const ModelObject *object, const ModelObject *saved);
void analysis_note_restored(const Model *model);
void analysis_forget(const Model *model);
