#include "platform/process.h"

#include "platform/files.h"

#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* A file that took the number of a closed stdout would get all that is printed. This way printing fails. */
void process_prepare(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    signal(SIGXFSZ, SIG_IGN); /* as in HotSpot, a write past `ulimit -f` fails like any other */
}

char *process_executable(void) {
    return g_file_read_link("/proc/self/exe", NULL);
}

void process_raise_file_limit(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* ---- Signals ---- */

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN;
}

static sigset_t heeded_stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        if (!is_ignored(stop_signals[i])) sigaddset(&signals, stop_signals[i]);
    return signals;
}

void signals_block_for_writes(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

void signals_catch_stop(void (*handler)(int number)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        if (!is_ignored(stop_signals[i])) sigaction(stop_signals[i], &action, NULL);
}

void signals_hold_stop(void) {
    sigset_t signals = heeded_stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

bool signals_have_stop(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        if (sigismember(&pending, stop_signals[i])) return true;
    return false;
}

int signals_take_stop(void) {
    sigset_t signals = heeded_stop_signals();
    int number = sigtimedwait(&signals, NULL, &(struct timespec){0});
    return MAX(number, 0);
}

/* ---- Children ---- */

enum { POLL_MILLISECONDS = 10 };

static int await_exit(GPid process) {
    int status = -1;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static void die_with_parent(G_GNUC_UNUSED gpointer unused) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* False at the end. */
static bool read_more(int descriptor, GString *text) {
    char part[4 * KB];
    ssize_t count = read(descriptor, part, sizeof part);
    if (count > 0) g_string_append_len(text, part, count);
    return count > 0;
}

/* False if it is cancelled first. */
static bool read_to_end(int descriptor, GString *text, Cancellable cancellable) {
    while (!cancellable.is_cancelled || !cancellable.is_cancelled(cancellable.context)) {
        if (can_read(descriptor, POLL_MILLISECONDS) && !read_more(descriptor, text)) return true;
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

int child_run_on_files(char **command, char **environment, char *const paths[3], GError **failure) {
    enum { SIGNAL_STATUS_BASE = 128 };
    int files[3], status = -1;
    for (int i = 0; i < 3; i++) files[i] = open(paths[i], O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    GPid process;
    if (g_spawn_async_with_fds(NULL, command, environment, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &process,
                               files[0], files[1], files[2], failure)) {
        status = await_exit(process);
        status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
    }
    for (int i = 0; i < 3; i++) host_close(files[i]);
    return status;
}

/* Ctrl+C goes to the whole group of processes, so it leaves that. */
static void leave_group(G_GNUC_UNUSED gpointer unused) {
    setpgid(0, 0);
}

bool child_start(PipedChild *child, char **command, int file, int number, GError **failure) {
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL, flags, leave_group, NULL,
                                          -1, -1, -1, &file, &number, 1, &child->process, &child->input, NULL,
                                          &child->errors, failure))
        return false;
    g_unix_set_fd_nonblocking(child->input, true, NULL);
    fcntl(child->input, F_SETPIPE_SZ, (int)MB); /* the usual size takes some sixty turns for a film's frame */
    return true;
}

static void close_pipe(int *descriptor) {
    host_close(*descriptor);
    *descriptor = -1;
}

void child_poll(PipedChild *child, GString *errors) {
    struct pollfd pipes[] = {{child->errors, POLLIN, 0}, {child->input, POLLOUT, 0}};
    if (poll(pipes, G_N_ELEMENTS(pipes), POLL_MILLISECONDS) > 0 && pipes[0].revents &&
        !read_more(child->errors, errors))
        close_pipe(&child->errors);
}

void child_end_input(PipedChild *child) {
    close_pipe(&child->input);
}

bool child_wait(PipedChild *child) {
    int status = await_exit(child->process);
    child->process = 0;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

void child_clear(PipedChild *child) {
    if (child->process) {
        kill(-child->process, SIGKILL);
        child_wait(child);
    }
    close_pipe(&child->input);
    close_pipe(&child->errors);
}

FolderCleaner folder_cleaner_start(const char *folder) {
    const char *command[] = {"/bin/sh", "-c", "read -r line; command -p rm -rf -- \"$0\"", folder, NULL};
    FolderCleaner cleaner = {.pipe = -1};
    g_spawn_async_with_pipes(NULL, (char **)command, NULL,
                             G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDOUT_TO_DEV_NULL |
                                 G_SPAWN_STDERR_TO_DEV_NULL,
                             leave_group, NULL, &cleaner.process, &cleaner.pipe, NULL, NULL, NULL);
    return cleaner;
}

void folder_cleaner_finish(FolderCleaner *cleaner) {
    if (cleaner->pipe < 0) return;
    close(cleaner->pipe);
    await_exit(cleaner->process);
}
