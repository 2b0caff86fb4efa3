/* A journal as the VM sees it. Each part has a lock of its own. */
#pragma once

#include "vm/outside/choices.h"
#include "vm/outside/journal.h"

struct Journal {
    Choices choices;
    int64_t start_date;
};
