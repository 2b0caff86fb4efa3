/* -XX:+PrintCompilation, PrintInlining and PrintAssembly, in HotSpot's forms. Each heeds its flag. */
#pragma once

#include "vm/types.h"

/* Of the latest attempt. `failure` is NULL if it has worked. */
void print_compilation(Vm *vm, const Method *original, int32_t loop_pc, const char *failure);

/* For a method that has just been optimised. */
void print_details(Vm *vm, Method *version);

void print_invalidation(Vm *vm, const Method *version);
