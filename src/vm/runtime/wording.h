/* The phrases with which HotSpot's messages say which class is meant. Each lasts until the scope closes. */
#pragma once

#include "vm/types.h"

/* `class`, `abstract class` or `interface` */
const char *wording_of_kind(const Class *class);

/* Without its class: `int add(int, int)` */
const char *wording_of_method(Thread *thread, const Method *method);

/* `'app'`, or `Plugins @1b6d3586` */
const char *wording_of_loader(Thread *thread, const Loader *loader);

/* `A is in unnamed module of loader 'app'`. The second adds the parent of a loader that is the program's. */
const char *wording_of_home(Thread *thread, const Class *class);
const char *wording_of_lineage(Thread *thread, const Class *class);

/* `A and B are in module ...` or, if they are apart, `A is in ...; B is in ...` */
const char *wording_of_homes(Thread *thread, const Class *a, const Class *b);
