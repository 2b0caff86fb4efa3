/* How the natives of sun.nio.fs report a failed system call. */
#pragma once

#include "vm/natives/native_call.h"

#include <errno.h>

static inline bool throw_errno(NativeCall *call) {
    return throw_object(call->thread, call_new(call->thread, "sun/nio/fs/UnixException", "(I)V", errno));
}
