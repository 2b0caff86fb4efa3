/* Where a line of a text has gone in an edit. */
#pragma once

#include "base/common.h"

/* Both texts end with NULL, and lines count from 0. A line that was moved or changed is followed, and for one
 * that was deleted it gives the next. */
size_t line_after_edit(const char *const *before, const char *const *after, size_t line);
