/* Tells whether files have been saved since they were read. It goes by path, so it makes no difference
 * whether an editor writes into a file or renames another over it. A folder stands for the Java sources in
 * it. */
#pragma once

#include "base/common.h"

/* Free them with g_ptr_array_unref. */
GPtrArray *stamps_new(void);

/* Notes how the file is now. */
void stamps_add(GPtrArray *stamps, const char *path);

/* 0 if nothing has changed, and otherwise a number that differs with each further change. A file that is gone
 * counts as unchanged, since an editor may be about to put it back. */
uint64_t stamps_change(const GPtrArray *stamps);
