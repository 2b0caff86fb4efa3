/* What a processor is to the rest of the compiler. Each has a folder here, and a row in code_cache.c. */
#pragma once

#include "vm/compiler/ssa/graph.h"

/* From this offset on, the instructions are for this. */
typedef struct {
    uint32_t offset;
    uint16_t pc;
    MachineNote note;
    const char *symbol; /* stands for the number that the first of them ends with, or is NULL */
} Annotation;

/* The code may be copied anywhere. */
typedef struct {
    GByteArray *bytes;
    uint32_t cold_start, data_start;
    uint32_t entries[MODE_HOUSEKEEPING]; /* for calls, by the caller's mode */
    GArray *annotations;                 /* only if the graph is to be listed */
} Emitted;

struct Backend {
    const char *processor;
    const char *const *register_names;
    uint32_t general_registers, float_registers; /* a bit for each that may be allocated */
    Location frame, heap, vm; /* these hold the first local slot, the heap's base and the Vm */
    Location scratch;

    /* Appends the stubs, and says where each starts. */
    void (*emit_stubs)(GByteArray *out, uint32_t offsets[STUB_COUNT]);

    /* The graph has its registers. Fills in the offsets of its blocks and safepoints. */
    void (*emit)(Graph *graph, Emitted *emitted);

    /* Appends the instruction at that offset as text, and gives its size. */
    uint32_t (*disassemble)(Bytes code, uint32_t offset, const char *symbol, GString *text);
};

extern const Backend x86_64_backend;
