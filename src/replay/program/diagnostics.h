/* javac's errors and warnings, read out of its text, for an editor to show in their places. */
#pragma once

#include "base/common.h"

typedef struct {
    char *path;
    uint32_t line;   /* from 1 */
    uint32_t column; /* from 1, in UTF-16 units with a tab as one; 0 if javac points at none */
    bool is_warning;
    char *message; /* with the lines that javac adds, such as "symbol: variable x" */
} Diagnostic;

/* Of Diagnostic, from the message of a failed compilation in either language. Any other text has none. */
GArray *diagnostics_parse(const char *text);
