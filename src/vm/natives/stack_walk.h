#pragma once

#include "vm/types.h"

/* The method of the frame that a StackFrameInfo has been filled in for. */
Method *frame_info_method(const Vm *vm, Ref info);
