/* The systematic search: depth first through all runs, but only one of those that differ in nothing but the
 * order of transitions that do not conflict.
 *
 * It is dynamic partial-order reduction with source sets and sleep sets (Abdulla, Aronis, Jonsson and
 * Sagonas, "Optimal Dynamic Partial Order Reduction", 2014). After each run, it looks for two conflicting
 * transitions that nothing else orders, and notes at the first which thread would have to go on there for the
 * second to come before it.
 */
#pragma once

#include "vm/outcomes/runner.h"

typedef struct Reduction Reduction;

Reduction *reduction_new(void);
void reduction_free(Reduction *reduction);

/* The strategy for the next run, which is that of the runner's `epoch`. */
Strategy *reduction_begin_run(Reduction *reduction, uint32_t epoch);

/* Learns from that run. False if there is no other left. Notes in `meets` why it has had to leave some out.
 */
bool reduction_end_run(Reduction *reduction, const Run *run, bool meets[BOUND_COUNT]);
