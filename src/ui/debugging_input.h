/* The keys and the drags of what state/debugging.h has open. */
#pragma once

#include "ui/input.h"

InputFilter filter_debugging;
