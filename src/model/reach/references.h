/* All that one object keeps alive directly: the edges of the heap's graph. */
#pragma once

#include "model/model.h"

/* A reference is named by the word of its holder in which it lies, counted in REFERENCE_SIZEs. These two lie
 * nowhere: the first leads from an object to the custom loader of its class, and the second from such a
 * loader to a root of the VM's that goes with it, whose index is added. */
#define WORD_OF_LOADER 0U
#define WORD_OF_ROOT 0xc0000000U

typedef struct {
    uint32_t word;
    ObjectId target; /* never 0 */
    bool is_weak;
} Reference;

/* What is worth knowing in advance in order to read a model's objects quickly. */
typedef struct {
    const Model *model;
    GHashTable *owned_roots; /* a GArray of indexes by the ObjectId of a custom loader */
} Scanner;

/* It lasts until a custom loader or one of its roots comes or goes. */
Scanner scanner_for(const Model *model);
void scanner_clear(Scanner *scanner);

typedef void (*ReferenceVisitor)(void *context, Reference reference);

void scan_object(const Scanner *scanner, const ModelObject *object, ReferenceVisitor visit, void *context);

/* Only those that lie in these bytes of it. */
void scan_bytes(const Scanner *scanner, const ModelObject *object, uint64_t offset, uint64_t size,
                ReferenceVisitor visit, void *context);

/* What a word that a scan has given holds now. */
ObjectId reference_at(const Model *model, const ModelObject *holder, uint32_t word);

/* The field at an offset, which may be a static one in a Class object; otherwise NULL. */
const ModelField *field_at(const Model *model, const ModelObject *holder, uint64_t offset);

/* The object of the loader that a root goes with, or 0 if it is a root in any case. */
ObjectId root_owner(const Model *model, const RootEvent *root);

/* The custom loader of the frame's class, which the frame keeps alive; or 0. */
static inline ObjectId frame_loader(const ModelFrame *frame) {
    const ModelLoader *loader = frame->method->owner->loader;
    return loader->kind == LOADER_CUSTOM ? loader->object : 0;
}

static inline uint32_t frame_slot_count(const ModelFrame *frame) {
    return (uint32_t)frame->local_count + frame->operand_count;
}

/* `slot` counts the locals first, then the operands. 0 if it holds no object. */
static inline ObjectId frame_reference(const ModelFrame *frame, uint32_t slot) {
    return model_slot_type(frame, slot) == SLOT_REF ? (ObjectId)frame->slots[slot] : 0;
}
