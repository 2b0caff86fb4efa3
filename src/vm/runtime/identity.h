/* Identity hashes. They decide the order in a HashMap, so they must not depend on where a program is run.
 *
 * For the program's objects, the hash is a function of the number. The numbers of runtime objects depend
 * on paths and on the environment, so there it is a function of the class's name, and of how many instances
 * have been hashed before. Under a schedule that holds for all objects, since their numbers differ between
 * two orders of the threads that are otherwise the same. */
#pragma once

#include "vm/types.h"

typedef struct {
    GHashTable *hashes; /* by number, where they are no function of that */
    GHashTable *counts; /* by the hash of a class's name */
    guint sweep_at;     /* with this many hashes, those of the dead are dropped */
} Identities;

void identities_init(Identities *identities);
void identities_clear(Identities *identities);

/* Never 0. The object's `is_hashed` must be set. */
int32_t identity_of(Vm *vm, Ref ref);
