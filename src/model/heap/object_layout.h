/* What lies where in an object, from its first byte to its last. */
#pragma once

#include "model/state/values.h"

enum { MARK_WORD_SIZE = 8 };

typedef enum {
    PART_MARK_WORD,
    PART_CLASS_POINTER,
    PART_LENGTH,
    PART_FIELD,    /* in a Class object, a static field too */
    PART_VM_FIELD, /* a number or an address that HotSpot adds to one of the JDK's classes */
    PART_ELEMENT,
    PART_MORE_ELEMENTS, /* stands for a run of them */
    PART_PADDING,
} PartKind;

typedef struct {
    PartKind kind;
    uint64_t offset, size;
    const ModelField *field;
    int32_t index; /* of an element, or of the first of a run */
} ObjectPart;

/* The ObjectParts of an instance of a class that is no array, by offset and without gaps. Free them with
 * g_array_unref. */
GArray *object_layout_of_class(const ModelClass *class);

/* The same for any object. A long array lists its first elements, its last, and the one at `wanted_index`. */
GArray *object_layout(const Model *model, const ModelObject *object, int32_t wanted_index);

/* ---- The mark word ---- */

/* The first 8 bytes of an object as HotSpot would have them, put together from the object's age, identity
 * hash and monitor. Where HotSpot would store an address, this only says to what. */

typedef struct {
    LockBits lock;
    bool is_displaced; /* the other bits are an address or the collector's, and age and hash lie elsewhere */
    uint64_t bits;     /* only the lowest two count if it is displaced */
    uint32_t hash_shift;
    ThreadId owner; /* of the lock, or 0 */
} MarkWord;

MarkWord mark_word_of(const Model *model, const ModelObject *object);
