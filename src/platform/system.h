/* The machine, its users and its processes. Texts are to be freed with g_free, and NULL means that there is
 * none.
 */
#pragma once

#include "platform/files.h"

#define NOT_KNOWN (-1)

typedef struct {
    char name[65], release[65], architecture[65];
} SystemName;

SystemName system_name(void);

/* Whether all the locales that the environment names are installed. */
bool system_has_locales(void);

/* False if a signal has cut it short. */
bool system_sleep(int64_t nanoseconds);

/* A function of a shared library, which stays loaded; with no `name`, the library. NULL if missing. */
void *library_find(const char *path, const char *name);

/* The JDK's classes know errno's values by the numbers that they have on Linux. */
int errno_to_linux(int error);
int errno_from_linux(int number);

/* ---- Users ---- */

Owner user_real(void);

/* Who creates files, and which permissions are withheld from them. */
Owner user_effective(void);
bool user_is_in_group(gid_t group);
mode_t user_file_mask(void);

char *user_name(uid_t user);
char *user_home(uid_t user);
char *group_name(gid_t group);
int32_t user_named(const char *name); /* or NOT_KNOWN */
int32_t group_named(const char *name);

/* ---- What keeps changing. It is read through `files`, which can log it for a run that is repeated. ---- */

typedef enum {
    FIGURE_TOTAL_MEMORY, /* in bytes */
    FIGURE_FREE_MEMORY,
    FIGURE_TOTAL_SWAP,
    FIGURE_FREE_SWAP,
    FIGURE_MAX_OPEN_FILES, /* of this process */
    FIGURE_OPEN_FILES,
} SystemFigure;

int64_t system_figure(FileSystem *files, SystemFigure figure); /* or NOT_KNOWN */

/* Over 1, 5 and 15 minutes. */
bool system_load_averages(FileSystem *files, double averages[3]);

typedef struct {
    int64_t id, parent;
    int64_t start;    /* in milliseconds since 1970 */
    int64_t cpu_time; /* in nanoseconds */
    int64_t virtual_size;
} Process;

int process_own_id(void);

/* All but the id is NOT_KNOWN if there is no such process. */
Process process_find(FileSystem *files, int64_t id);

/* Of int64_t. */
GArray *process_list(FileSystem *files);

/* Its words, or NULL. If its executable is known, that is the first, and `has_executable` is set. */
char **process_command(FileSystem *files, int64_t id, bool *has_executable);
char *process_user_name(FileSystem *files, int64_t id);
