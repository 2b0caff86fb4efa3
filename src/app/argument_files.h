/* The words in java's @argfiles and in its variables, each in its own syntax. Free them with g_strfreev. */
#pragma once

#include "base/error.h"

/* What a word of the command line stands for: the words of the file after @ or -XX:VMOptionsFile=, or else
 * itself. @@ is a plain @. */
MUST_CHECK char **argument_expand(const char *word, Error *error);

MUST_CHECK char **argument_split_variable(const char *name, const char *text, Error *error);
