#pragma once

#include "vm/interpreter/activation.h"

/* Reflection and method handles are only go-betweens, and never count as callers. */
bool is_go_between(Activation frame);

/* The method of the frame that a StackFrameInfo has been filled in for. */
Method *frame_info_method(const Vm *vm, Ref info);
