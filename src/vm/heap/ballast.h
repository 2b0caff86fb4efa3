/* Objects that HotSpot keeps in the heap, and that this VM has no use for. They take their room all the same,
 * since it decides when the first collections come and what fits into a survivor space. A scale model has
 * none. */
#pragma once

#include "vm/types.h"

/* HotSpot holds the resolved strings and call sites of a class in an array. Here each is a root. */
MUST_CHECK bool ballast_add_for_class(Thread *thread, Class *class);

/* From JDK 21 on, class data sharing starts Old with an archive of ready-made objects, in place of most that
 * the boot would make. So here the boot makes them in Old, and ballast stands for the rest of the archive. */
bool ballast_has_archive(const Vm *vm);

/* At the end of the boot. */
MUST_CHECK bool ballast_add_for_boot(Thread *thread);
