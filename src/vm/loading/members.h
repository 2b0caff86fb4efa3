/* Makes the Fields and Methods of a class that is being defined. */
#pragma once

#include "classfile/classfile.h"
#include "vm/types.h"

void members_create(Vm *vm, Class *class);

/* Adds a method that no class file lists, by copying one and giving it another descriptor. */
Method *members_add_variant(Vm *vm, const Method *original, const char *descriptor);

/* The one method of a file that the optimiser has written. It is not decoded yet. */
Method *members_add_optimised(Vm *vm, const Method *original, const ClassFile *file);
