/* What the files of rules share. A rule is true if its event is sound. */
#pragma once

#include "classfile/flow.h"
#include "model/validation/validation.h"

enum {
    MOST_IDS = 1 << 22, /* of loaders, classes, methods, threads or roots, which the model lists by id */
    MOST_LEVELS = 1000, /* of loaders or classes above one another, which are walked by recursion */
};

struct Validator {
    const Model *model;
    bool has_keyframe, has_unloaded;
    uint64_t hash_factor; /* random, and odd */
    uint64_t next_step;
    uint64_t last_mention; /* the latest step at which something was said to have happened */

    /* The rest starts afresh with each keyframe, as the model does. */
    size_t memory, memory_limit; /* the former leaves out the objects, which the model counts itself */
    bool is_out_of_memory;
    GPtrArray *flows; /* what flow_analyse has given, by MethodId */
    Arena arena;
};

/* Whether the model may take so much more memory. The second also counts it as taken. */
MUST_CHECK bool validator_can_afford(Validator *validator, uint64_t bytes);
MUST_CHECK bool validator_charge(Validator *validator, uint64_t bytes);

/* Whether a list that is indexed by id can take this one. */
MUST_CHECK bool validator_make_room(Validator *validator, const GPtrArray *list, uint32_t id);

/* Takes a string off the front of a tail; NULL unless that is UTF-8 and closed by NUL. */
const char *tail_take_text(Bytes *tail);
bool tail_is_text(Bytes tail);

/* A method's or an object's pointer to its class outlasts the unloading of that class. */
static inline bool is_still_loaded(const Model *model, const ModelClass *class) {
    return model_class(model, class->id) == class;
}

static inline bool method_is_still_loaded(const Model *model, const ModelMethod *method) {
    return is_still_loaded(model, model_original(method)->owner);
}

bool step_is_sound(Validator *validator, const Event *event);
bool metaspace_event_is_sound(Validator *validator, const Event *event);
bool heap_event_is_sound(Validator *validator, const Event *event);
bool thread_event_is_sound(Validator *validator, const Event *event);
bool memory_event_is_sound(Validator *validator, const Event *event);
bool compiler_event_is_sound(Validator *validator, const Event *event);

/* Then its class file can come no more, since that code has not been held against it. */
bool is_source_of_optimised_code(const Model *model, const ModelClass *class);

/* An instruction of the method can run at that pc, or else `file`, which may be NULL, has no code for it. */
bool pc_fits_file(Validator *validator, const ModelMethod *method, const ClassFile *file, uint16_t pc);

/* After loaders have gone: nothing that is left belongs to them. */
bool unloading_is_complete(const Model *model);

/* The frames that were described before their class file stand at instructions of it. */
bool frames_fit_file(Validator *validator, const ModelClass *class, const ClassFile *file);
