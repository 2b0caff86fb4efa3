/* A journal as the VM sees it. Each part has a lock of its own. */
#pragma once

#include "vm/outside/call_log.h"
#include "vm/outside/choices.h"
#include "vm/outside/input_log.h"
#include "vm/outside/journal.h"
#include "vm/outside/overlay.h"

struct Journal {
    CallLog calls;
    Overlay *overlay; /* what serves the calls, if the run writes to memory */
    InputLog input;
    Choices choices;
};
