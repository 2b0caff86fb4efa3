/* This process, its signals, and its children, none of which outlives it however it ends. */
#pragma once

#include "platform/basics.h"

/* The first act of main. */
void process_prepare(void);

/* NULL if it is not known. Free it with g_free. */
char *process_executable(void);

/* As in `java`, it can then open as many files as the system allows. */
void process_raise_file_limit(void);

/* ---- Signals. SIGINT, SIGTERM and SIGHUP ask it to stop, but what nohup ignores stays ignored. ---- */

/* For the calling thread, a write to a closed pipe or beyond the limit on a file's size then only fails. */
void signals_block_for_writes(void);

/* The first request to stop calls the handler, and a second one ends the process. */
void signals_catch_stop(void (*handler)(int number));

/* Or else they are held back, to be asked for. Taking gives the number of one, or 0. */
void signals_hold_stop(void);
bool signals_have_stop(void);
int signals_take_stop(void);

/* ---- Children ---- */

/* Tells whether a result is still wanted. All zero means that it always is. */
typedef struct {
    bool (*is_cancelled)(void *context);
    void *context;
} Cancellable;

/* Runs a command to its end, or kills it once it is cancelled. Gives what it has written to stderr, to
 * be freed with g_free; or NULL if it cannot be started. `status` is that of waitpid, for
 * g_spawn_check_wait_status. */
char *child_run(const char *const *command, char **environment, Cancellable cancellable, int *status,
                GError **failure);

/* Runs one to its end, on these files as its stdin, stdout and stderr. Gives its exit status as a shell does,
 * or -1 if it cannot be started. */
int child_run_on_files(char **command, char **environment, char *const paths[3], GError **failure);

/* One that is fed much data. It is out of reach of the terminal's Ctrl+C. */
typedef struct {
    GPid process;      /* 0 once it has been waited for */
    int input, errors; /* pipes to its stdin, which never waits, and from its stderr; -1 once closed */
} PipedChild;

/* It inherits `file` as its descriptor `number`. */
MUST_CHECK bool child_start(PipedChild *child, char **command, int file, int number, GError **failure);

/* Waits a moment at most for room in its input, and adds what it says meanwhile to `errors`. */
void child_poll(PipedChild *child, GString *errors);
void child_end_input(PipedChild *child);

/* True if it has succeeded. */
bool child_wait(PipedChild *child);

/* Kills it and its own children, unless it has been waited for. */
void child_clear(PipedChild *child);

/* A process that removes a folder as soon as jvmscope has no more use for it, or has gone. */
typedef struct {
    GPid process;
    int pipe;     /* whose end it waits for; -1 if it could not be started */
    char *folder; /* in place of those, where there are no processes */
} FolderCleaner;

FolderCleaner folder_cleaner_start(const char *folder);

/* Returns when the folder is gone. */
void folder_cleaner_finish(FolderCleaner *cleaner);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FolderCleaner, folder_cleaner_finish)
