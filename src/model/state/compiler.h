/* Mixed mode: how hot each method is, the machine code of the optimised ones, and how much of the run that
 * has carried. */
#pragma once

#include "compiler/machine_listing.h"
#include "events/events.h"

typedef struct {
    MachineCodeEvent event;
    uint32_t tail_start, tail_size; /* in `listings` */
} ModelMachineCode;

typedef struct {
    uint64_t stretch_steps, count;
    SampledStretch stretches[SAMPLED_STRETCHES];
} ModelSamples;

typedef struct {
    bool is_on;
    CodeCacheEvent cache;
    GArray *heat;          /* HeatEvents, in the order of their methods' ids */
    GArray *machine_codes; /* ModelMachineCodes */
    GString *listings;     /* their tails, which are parsed only to be shown */
    ModelSamples samples;
} ModelCompiler;

void model_compiler_init(ModelCompiler *compiler);
void model_compiler_clear(ModelCompiler *compiler);
void model_compiler_fold(ModelCompiler *compiler, const Event *event);

/* All zero for a method that has not run. */
HeatEvent model_heat(const ModelCompiler *compiler, MethodId method);

/* All zero for a method that is not optimised, or not stepped. */
ModelMachineCode model_machine_code(const ModelCompiler *compiler, MethodId version);

static inline Bytes model_machine_tail(const ModelCompiler *compiler, ModelMachineCode code) {
    return (Bytes){(const uint8_t *)compiler->listings->str + code.tail_start, code.tail_size};
}

/* The tail of a `machine_code` event, into which its texts point. NULL if that is empty or malformed. */
const MachineListing *machine_listing_read(Bytes tail, uint32_t size, Arena *arena);

/* NULL if the version has no machine code. */
const MachineListing *model_machine_listing(const ModelCompiler *compiler, MethodId version, Arena *arena);

/* A register or one of the PLACEs; NULL if the slot's value is in the frame. */
const char *machine_place_of(const MachineListing *listing, uint32_t pc, uint32_t slot);
