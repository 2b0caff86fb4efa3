/* The files that go with a lesson, so that its folder can be handed on. */
#pragma once

#include "replay/program/program.h"

#include <cJSON.h>

/* The GBytes of each file, by its path within the folder. */
typedef GHashTable Bundle;

Bundle *bundle_new(void);
void bundle_put_text(Bundle *bundle, const char *name, const char *text);

/* Adds what a program is made of, and the files of the current folder that it names. Gives the words that
 * start it from the lesson's folder: any flags, and the program. Free them with g_strfreev. */
MUST_CHECK char **bundle_add_program(Bundle *bundle, const RunOptions *options, const Program *program,
                                     Error *error);

/* Adds the files of a lesson's folder that its JSON names, and those that they need. */
MUST_CHECK bool bundle_add_named(Bundle *bundle, const cJSON *lesson, const char *folder, Error *error);

/* Makes the folder if need be. `written` has what may be replaced there, as long as nobody has changed it,
 * and gets what is written now. Any other file that is in the way makes it fail before it writes. */
MUST_CHECK bool bundle_write(Bundle *bundle, const char *folder, Bundle *written, Error *error);

/* With all files in a folder of that name. */
GBytes *bundle_zip(Bundle *bundle, const char *folder);
