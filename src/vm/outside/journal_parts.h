/* A journal as the VM sees it. Each part has a lock of its own. */
#pragma once

#include "vm/outside/call_log.h"
#include "vm/outside/choices.h"
#include "vm/outside/input_log.h"
#include "vm/outside/journal.h"

struct Journal {
    CallLog calls;
    InputLog input;
    Choices choices;
};
