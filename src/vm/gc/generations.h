/* What Serial and Parallel share: a young generation of Eden and two survivor spaces, and Old above it. */
#pragma once

#include "vm/gc/shared.h"

enum { SPACE_EDEN, SPACE_S0, SPACE_S1, SPACE_OLD, GENERATION_SPACES };

#define SHAPE_OF_GENERATIONS(name)                                                           \
    {                                                                                        \
        name, GENERATION_SPACES, {                                                           \
            {N_("Eden"), ROLE_EDEN}, {N_("S0"), ROLE_SURVIVOR}, {N_("S1"), ROLE_SURVIVOR}, { \
                N_("Old"), ROLE_OLD                                                          \
            }                                                                                \
        }                                                                                    \
    }

static inline bool heap_is_young(const Heap *heap, const void *address) {
    const uint8_t *at = address;
    return at >= heap->spaces[SPACE_EDEN].bottom && at < heap->spaces[SPACE_OLD].bottom;
}

/* ---- Sizes ---- */

/* The ways in which sizes that do not fit together are put right, each with a warning. */
typedef enum {
    MISFIT_YOUNG_FILLS_HEAP = 1 << 0,
    MISFIT_MAX_YOUNG_FILLS_HEAP = 1 << 1,
    MISFIT_OLD_OVER_MAX = 1 << 2,
    MISFIT_OLD_UNDER_MIN = 1 << 3,
    MISFIT_SUM = 1 << 4,
} Misfit;

typedef struct {
    uint64_t unit; /* the young generation and its spaces are multiples of this */
    uint64_t page; /* Old grows and shrinks by multiples of this */
    uint64_t initial_young, max_young, initial_old, max_old;
    uint64_t min_young, min_old, min_heap;
    unsigned misfits;
    uint32_t survivor_ratio;
} GenerationSizes;

/* The options must have passed vm_check_heap. `unit` is that of a heap of real size. */
GenerationSizes generation_sizes_choose(const HeapOptions *options, uint64_t unit);

/* One of HotSpot's constants, at this heap's scale. */
uint64_t generation_sizes_scale(const GenerationSizes *sizes, uint64_t bytes);

/* ---- A young collection ---- */

enum {
    YOUNG_PHASES = PHASE_BIT(ROOTS) | PHASE_BIT(CARDS) | PHASE_BIT(COPIES),
    FULL_PHASES = PHASE_BIT(MARK) | PHASE_BIT(ADDRESSES) | PHASE_BIT(ADJUST) | PHASE_BIT(MOVE),
};

enum { STRESS_COLLECTIONS_PER_FULL = 64 };

static inline bool young_is_condemned(const Heap *heap, const Object *object) {
    return heap_is_young(heap, object) && !space_holds(heap->to, object);
}

/* See References. */
static inline bool young_is_reached(const Vm *vm, Ref *place) {
    const Object *object = object_at(vm, *place);
    if (!young_is_condemned(&vm->heap, object)) return true;
    if (object->is_forwarded) *place = object->forward;
    return object->is_forwarded || object->is_marked;
}

/* The objects that have fitted nowhere. They are marked instead of forwarded, and stay where they are. */
typedef struct {
    GPtrArray *objects;
    uint64_t folded_bytes; /* of those that have taken no step */
} Stranded;

/* Takes the step in which it is left, if it has one. */
Ref stranded_add(Stranded *stranded, Thread *thread, Object *object, const Object *holder);

/* Takes the last step, which empties Eden and From unless something is stranded there. False if it is. */
bool young_finish(Thread *thread, Stranded *stranded);

/* Cleans a run of dirty cards, and visits the references in them that lie below `top`. */
static ALWAYS_INLINE void young_scan_cards(Thread *thread, const Space *space, CardRun run,
                                           const uint8_t *top, Object **holder, RefVisitor *visit,
                                           void *context) {
    Vm *vm = thread->vm;
    CardTable *cards = &vm->heap.cards;
    uint8_t *first = card_table_first_object(cards, run.first), *start = card_start(cards, run.first);
    const uint8_t *end = MIN(top, card_start(cards, run.end));
    bool is_old = space->id == SPACE_OLD;
    if (is_old && cards_concern_program(vm, first, end)) {
        GcCardsEvent step = {.first = (uint32_t)(space_offset(space, start) / CARD_SIZE),
                             .count = (uint32_t)(run.end - run.first)};
        step_take(thread, &(Event){EVENT_GC_CARDS, .gc_cards = step});
    }
    card_table_set_range(cards, start, end, false);
    cards_visit(vm, first, start, end, holder, visit, context);
    if (is_old && vm->tracer.is_on) trace_cards(vm, start, end);
}

/* ---- The log ---- */

/* Of Eden and From. */
Usage young_usage(const HeapUsage *usage);

void generations_log_warnings(Vm *vm, const GenerationSizes *sizes);
void generations_log_change(Vm *vm, const char *young_name, const char *old_name, const HeapUsage *before,
                            const HeapUsage *after);
