/* Makes the Fields and Methods of a class that is being defined. */
#pragma once

#include "vm/types.h"

void members_create(Vm *vm, Class *class);

/* Adds a method that no class file lists, by copying one and giving it another descriptor. */
Method *members_add_variant(Vm *vm, const Method *original, const char *descriptor);
