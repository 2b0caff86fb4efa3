/* How javac is run: as a child process, or in the browser on a VM of ours (web/javac_runner.c). */
#pragma once

#include "replay/program/javac.h"

/* Gives what it has printed, to be freed with g_free; or NULL with the error, if it cannot be run. Once it is
 * cancelled, it soon returns without success. */
char *javac_run(const Jdk *jdk, char **arguments, Cancellable cancellable, bool *has_succeeded, Error *error);
