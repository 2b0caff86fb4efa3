/* From the flags to the settings of the VM's parts, and back again for those that the VM chooses itself. */
#pragma once

#include "vm/flags/flags.h"
#include "vm/vm.h"

/* The same on every machine, so that runs repeat. */
enum { DEFAULT_PROCESSOR_COUNT = 4 };

int ergonomics_processor_count(const Flags *flags);

/* In a container, that is the limit of its control group. */
uint64_t ergonomics_machine_memory(const Flags *flags);

/* Sets all in the options that a flag decides. */
void ergonomics_apply(Flags *flags, VmOptions *options);

/* Reads the options' flags for a JDK, applies them, and notes the heap's sizes in them. Their report is then
 * complete. NULL if the JDK lacks a flag, or the sizes contradict each other. */
MUST_CHECK Flags *ergonomics_settle(VmOptions *options, int jdk, Error *error);
