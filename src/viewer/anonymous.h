/* Text for pictures and descriptions, without what tells of the author. Free it with g_free. */
#pragma once

#include "events/recording/format.h"
#include "replay/program/run_options.h"

/* Flags or a command line, without the values of properties and without folders outside the current one. */
char *anonymous_command(const char *command);
void description_make_anonymous(Description *description);

/* A message such as javac's, with files named by their last part. */
char *anonymous_message(const char *message, const RunOptions *options);
