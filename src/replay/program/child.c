#include "replay/program/child.h"

#include "base/descriptors.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 10 };

static int await_exit(GPid process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static void die_with_parent(G_GNUC_UNUSED gpointer unused) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* False if it is cancelled first. */
static bool read_to_end(int descriptor, GString *text, Cancellable cancellable) {
    while (!cancellable.is_cancelled || !cancellable.is_cancelled(cancellable.context)) {
        if (!can_read(descriptor, POLL_MILLISECONDS)) continue;
        char part[4 * KB];
        ssize_t count = read(descriptor, part, sizeof part);
        if (count <= 0) return true;
        g_string_append_len(text, part, count);
    }
    return false;
}

char *child_run(const char *const *command, char **environment, Cancellable cancellable, int *status,
                GError **failure) {
    GPid process;
    int errors;
    if (!g_spawn_async_with_pipes(NULL, (char **)command, environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, die_with_parent,
                                  NULL, &process, NULL, NULL, &errors, failure))
        return NULL;
    GString *text = g_string_new(NULL);
    if (!read_to_end(errors, text, cancellable)) kill(process, SIGKILL);
    close(errors);
    *status = await_exit(process);
    return g_string_free(text, false);
}

/* Ctrl+C goes to the whole group of processes, so it leaves that. */
static void leave_group(G_GNUC_UNUSED gpointer unused) {
    setpgid(0, 0);
}

Sweeper sweeper_start(const char *folder) {
    const char *command[] = {"/bin/sh", "-c", "read -r line; command -p rm -rf -- \"$0\"", folder, NULL};
    Sweeper sweeper = {.leash = -1};
    g_spawn_async_with_pipes(NULL, (char **)command, NULL,
                             G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDOUT_TO_DEV_NULL |
                                 G_SPAWN_STDERR_TO_DEV_NULL,
                             leave_group, NULL, &sweeper.process, &sweeper.leash, NULL, NULL, NULL);
    return sweeper;
}

void sweeper_finish(Sweeper *sweeper) {
    if (sweeper->leash < 0) return;
    close(sweeper->leash);
    await_exit(sweeper->process);
}
