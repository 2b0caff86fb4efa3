/* What the textbook models share. HotSpot has none of them. Their heap has no generations: it is one space,
 * or two equal ones, and every pause is a full collection. */
#pragma once

#include "vm/gc/shared.h"

/* How one of them finds room, and how it makes more. */
typedef struct Algorithm {
    uint32_t phases; /* see Collection */

    /* All the steps of a pause after its first. */
    void (*reclaim)(Thread *thread, bool clears_all_soft);

    /* Both are NULL if objects go to the top of the allocation space. */
    bool (*has_room)(const Heap *heap, size_t size);
    uint8_t *(*take)(Vm *vm, size_t size);
} Algorithm;

/* Collects if there is no room, and once more, clearing every soft reference, before it gives NULL. */
uint8_t *textbook_allocate(Thread *thread, size_t size, Placement *placement);
void textbook_collect(Thread *thread, CollectionCause cause, size_t size);

/* The same with another algorithm than the collector's own. */
void textbook_collect_by(const Algorithm *algorithm, Thread *thread, CollectionCause cause, size_t size);

/* Whether --gc-stress lets this allocation pass. Every pause goes through the whole heap, so after the first
 * few hundred they come ever more rarely. */
bool textbook_skips_stress(const Heap *heap, CollectionCause cause);

/* The spaces grow, as far as -Xmx allows, until the object fits and half of each is free. They never shrink.
 */
void textbook_grow(Heap *heap, size_t requested);

HeapPlan textbook_plan(const HeapOptions *options);
void textbook_log_change(Vm *vm, const HeapUsage *before, const HeapUsage *after);
void textbook_log_heap(Vm *vm, const HeapListing *listing);
extern const char *const textbook_foreign_flags[];

/* The members of a Collector that are the same in all. */
#define TEXTBOOK_MODEL(name)                                                                               \
    .title = name " (a textbook model, not HotSpot's)", .foreign_flags = textbook_foreign_flags,           \
    .refusal = N_("%s does not go with a textbook collector, whose heap has no generations. Size it with " \
                  "-Xms and -Xmx alone, or leave out --collector."),                                       \
    .plan = textbook_plan, .log_change = textbook_log_change, .log_heap = textbook_log_heap
