/* A page gets no signals and has no children. */
#include "platform/process.h"

#include "platform/files.h"

#include <ftw.h>

void process_prepare(void) {}

char *process_executable(void) {
    return NULL;
}

void process_raise_file_limit(void) {}

/* ---- Signals ---- */

void signals_block_for_writes(void) {}

void signals_catch_stop(G_GNUC_UNUSED void (*handler)(int number)) {}

void signals_hold_stop(void) {}

bool signals_have_stop(void) {
    return false;
}

int signals_take_stop(void) {
    return 0;
}

/* ---- Children ---- */

#pragma GCC diagnostic ignored "-Wunused-parameter"

static void refuse(GError **failure) {
    g_set_error_literal(failure, G_FILE_ERROR, G_FILE_ERROR_NOSYS, "a browser cannot start other programs");
}

char *child_run(const char *const *command, char **environment, Cancellable cancellable, int *status,
                GError **failure) {
    refuse(failure);
    return NULL;
}

int child_run_on_files(char **command, char **environment, char *const paths[3], GError **failure) {
    refuse(failure);
    return -1;
}

bool child_start(PipedChild *child, char **command, int file, int number, GError **failure) {
    refuse(failure);
    return false;
}

void child_poll(PipedChild *child, GString *errors) {}

void child_end_input(PipedChild *child) {}

bool child_wait(PipedChild *child) {
    return false;
}

void child_clear(PipedChild *child) {}

/* The files go with the page, so nothing has to outlive it. */
FolderCleaner folder_cleaner_start(const char *folder) {
    return (FolderCleaner){.folder = g_strdup(folder)};
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

void folder_cleaner_finish(FolderCleaner *cleaner) {
    enum { MOST_OPEN_FOLDERS = 64 };
    nftw(cleaner->folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(cleaner->folder);
}
