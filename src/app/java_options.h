/* The options that jvmscope shares with `java` and that are written as one word: -D, -ea, -X and -XX. */
#pragma once

#include "app/options.h"

/* Fails for any other word. */
MUST_CHECK bool java_option_parse(Options *options, const char *word, Error *error);

/* Takes the value of --add-opens. */
MUST_CHECK bool java_option_add_opens(Options *options, const char *value, Error *error);

/* Reads the value of option `name`. */
MUST_CHECK bool option_read_number(const char *name, const char *text, uint64_t least, uint64_t most,
                                   uint64_t *number, Error *error);

/* Reads a size as -Xmx has it. `word` is the whole option, for the message. */
MUST_CHECK bool option_read_size(const char *word, const char *text, size_t least, size_t *size,
                                 Error *error);

/* Adds a copy of `item` to a list that ends with NULL, or is NULL. */
void option_list_add(char ***list, const char *item);
