/* The words in java's @argfiles and in its variables, each in its own syntax. Free them with g_strfreev. */
#pragma once

#include "base/error.h"

/* What a word of the command line stands for: the words of the file after @ or -XX:VMOptionsFile=, or else
 * itself. @@ is a plain @. The path of a file is added to the list `files`. */
MUST_CHECK char **argument_expand(const char *word, char ***files, Error *error);

MUST_CHECK char **argument_split_variable(const char *name, const char *text, Error *error);
