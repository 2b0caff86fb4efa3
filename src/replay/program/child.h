/* Child processes and work folders that do not outlive jvmscope, however it ends. */
#pragma once

#include "base/common.h"

/* Tells whether a result is still wanted. All zero means that it always is. */
typedef struct {
    bool (*is_cancelled)(void *context);
    void *context;
} Cancellable;

/* Runs a command to its end, or kills it once it is cancelled. Gives what it has written to stderr, to
 * be freed with g_free; or NULL if it cannot be started. `status` is that of waitpid. */
char *child_run(const char *const *command, char **environment, Cancellable cancellable, int *status,
                GError **failure);

/* A process that removes a folder as soon as jvmscope has no more use for it, or has gone. */
typedef struct {
    GPid process;
    int leash; /* the pipe whose end it waits for; -1 if it could not be started */
} Sweeper;

Sweeper sweeper_start(const char *folder);

/* Returns when the folder is gone. */
void sweeper_finish(Sweeper *sweeper);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweeper, sweeper_finish)
