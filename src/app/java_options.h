/* The options that jvmscope shares with `java`. They are gathered as words in `vm.flags`, and then read by
 * the table in vm/flags. */
#pragma once

#include "app/options.h"

/* Reads `vm.flags`, and sets all that follows from them. */
MUST_CHECK bool java_options_settle(Options *options, Error *error);

/* The same for a shallow copy of the options: it changes only plain values and `vm_flags`. */
MUST_CHECK bool java_options_apply(Options *options, Error *error);

/* Adds a word to `vm.flags`, and settles them. */
MUST_CHECK bool java_option_parse(Options *options, const char *word, Error *error);

/* Reads the value of option `name`. */
MUST_CHECK bool option_read_number(const char *name, const char *text, uint64_t least, uint64_t most,
                                   uint64_t *number, Error *error);

/* Adds a copy of `item` to a list that ends with NULL, or is NULL. */
void option_list_add(char ***list, const char *item);
void option_list_extend(char ***list, char *const *items);
