/* What the current step is about to do, with its real values: in words, and as places to mark and to move
 * values between. There is one for every phase of the model. */
#pragma once

#include "model/values.h"

typedef enum {
    PLACE_NONE,     /* as a source: the value is computed, or stands in the instruction itself */
    PLACE_OPERAND,  /* slot `index` from the bottom of the operand stack of frame `depth` */
    PLACE_LOCAL,    /* slot `index` of frame `depth`; a call's arguments go to a frame that is yet to come */
    PLACE_FIELD,    /* the field at offset `index` of `object` */
    PLACE_ELEMENT,  /* element `index` of `object` */
    PLACE_STATIC,   /* the static field at offset `index` of `class_id` */
    PLACE_CONSTANT, /* entry `index` of the constant pool of `class_id` */
    PLACE_OBJECT,   /* `object` as a whole */
    PLACE_CLASS,    /* `class_id` as a whole */
    PLACE_HANDLER,  /* row `index` of the exception table of frame `depth` */
} PlaceKind;

/* Members that its kind does not mention are 0. Frames are those of the current thread. */
typedef struct {
    PlaceKind kind;
    uint32_t depth, index;
    ObjectId object;
    ClassId class_id;
} Place;

static inline Place place_of_field(ObjectId object, const ModelField *field) {
    if (!(field->access & ACC_STATIC))
        return (Place){.kind = PLACE_FIELD, .object = object, .index = field->offset};
    return (Place){.kind = PLACE_STATIC, .class_id = field->owner->id, .index = field->offset};
}

/* `from` is a place before the step, and `to` a place after it. */
typedef struct {
    Place from, to;
    Value value; /* unset if it cannot be foretold, like the number of a new object */
} Transfer;

typedef struct {
    char *badge; /* "imul", "copy #34" */
    char *sentence;
    char *formula;       /* "3 × 10 = 30", or NULL */
    const char *caption; /* what kind of step it is: "next instruction" */
    uint32_t popped;     /* how many slots it takes from the top of the operand stack */
    int32_t jump;        /* the pc that it jumps to, or -1 */
    bool throws;         /* it is about to throw, or an exception is on its way */
    GArray *touched;     /* the Places that it reads or writes, as they are before the step */
    GArray *transfers;   /* of Transfer */
} Explanation;

Explanation *explanation_new(const Model *model);
void explanation_free(Explanation *explanation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

bool explanation_touches(const Explanation *explanation, Place place);
