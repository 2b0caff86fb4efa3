#pragma once

#include "app/cli/options.h"

/* Whether a heap dump stands in the place of the program, for a command that takes one without a window. */
bool is_command_on_dump(const Options *options);

int command_on_dump(const Options *options, Error *error);
