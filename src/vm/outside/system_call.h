/* Every request of the VM's to the operating system, as a value that can be compared, noted and made. */
#pragma once

#include "base/common.h"

#include <errno.h>
#include <sys/stat.h>

/* The comments name the members of SystemCall that count. "file|path" is the path, unless that is NULL. */
typedef enum {
    CALL_FACT,            /* path, as a name for it; data, which is also the answer */
    CALL_END,             /* does nothing: the program is over */
    CALL_OPEN,            /* path, flags, mode */
    CALL_DUPLICATE,       /* file */
    CALL_REOPEN,          /* file, flags; the same file anew, even if it has no name any more */
    CALL_OPEN_FLAGS,      /* file; gives those that it was opened with */
    CALL_CLOSE,           /* file */
    CALL_READ,            /* file */
    CALL_READ_AT,         /* file, offset */
    CALL_SEEK,            /* file, offset, flags */
    CALL_AVAILABLE,       /* file */
    CALL_SYNC,            /* file */
    CALL_LOCK,            /* file, offset, length, flags: F_RDLCK, F_WRLCK or F_UNLCK */
    CALL_STATUS,          /* file|path, flags; the answer is a FileStatus, or only its struct stat */
    CALL_STORE_STATUS,    /* path; the answer is a struct statvfs */
    CALL_ACCESS,          /* path, mode */
    CALL_REAL_PATH,       /* file|path */
    CALL_READ_LINK,       /* path */
    CALL_LIST,            /* path; the answer is the names, sorted, each closed by NUL */
    CALL_GET_ATTRIBUTE,   /* file, target: the name of an extended attribute */
    CALL_LIST_ATTRIBUTES, /* file; the answer is the names, each closed by NUL */

    /* The rest change something. */
    CALL_WRITE,            /* file, data */
    CALL_WRITE_AT,         /* file, data, offset */
    CALL_TRUNCATE,         /* file, length */
    CALL_MAKE_FOLDER,      /* path, mode */
    CALL_MAKE_NODE,        /* path, mode, offset: the number of a device */
    CALL_REMOVE,           /* path, flags: AT_REMOVEDIR for a folder */
    CALL_RENAME,           /* path, target */
    CALL_LINK,             /* path, which is new; target */
    CALL_SYMBOLIC_LINK,    /* likewise */
    CALL_CHANGE_MODE,      /* file|path, flags, mode */
    CALL_CHANGE_OWNER,     /* file|path, flags, data: an Owner */
    CALL_CHANGE_TIMES,     /* file|path, flags, data: two struct timespec */
    CALL_SET_ATTRIBUTE,    /* file, target: its name, data */
    CALL_REMOVE_ATTRIBUTE, /* file, target: its name */
} CallKind;

typedef struct {
    struct stat stat;
    struct timespec birth; /* or, where that is not kept, the time of the last modification */
} FileStatus;

typedef struct {
    uid_t user;
    gid_t group;
} Owner;

typedef struct {
    CallKind kind;
    int file; /* the program's number for it: see Descriptors */
    const char *path, *target;
    int flags;
    mode_t mode;
    int64_t offset, length;
    Bytes data;
    void *answer; /* with one, the result is its size; a text or a list that does not fit gives ERANGE */
    size_t room;
} SystemCall;

bool system_call_changes(const SystemCall *call);

/* ---- What serves the calls ---- */

/* The machine's own (host_files.h), or one that lies over it (overlay.h). */
typedef struct FileSystem FileSystem;
struct FileSystem {
    /* Gives what the system gives: -1 with errno for a failure. Open files have the numbers that it gave. */
    int64_t (*make)(FileSystem *system, const SystemCall *call);
    void (*free)(FileSystem *system);
};

#define FILE_SYSTEM_CALL(system, ...) (system)->make(system, &(SystemCall){__VA_ARGS__})

static inline int64_t fail_with(int error) {
    errno = error;
    return -1;
}

/* Fills in the call's answer, and gives the call's result. */
int64_t system_call_answer(const SystemCall *call, const void *data, size_t size);
int64_t system_call_answer_status(const SystemCall *call, const FileStatus *status);
int64_t system_call_answer_names(const SystemCall *call, GPtrArray *names); /* which it sorts */

/* Makes a call whose answer is of any size, and adds a NUL to that. Free it with g_free. NULL for a failure.
 */
char *file_system_ask(FileSystem *system, SystemCall call, size_t *size);

/* ---- Open files ---- */

/* The program numbers its open files by itself, so the numbers are the same in each run. 0, 1 and 2 are the
 * console's, and are never closed. */
typedef struct {
    FileSystem *system;
    GArray *numbers; /* of int: the system's, by the program's; -1 where that is free */
} Descriptors;

void descriptors_init(Descriptors *descriptors, FileSystem *system);
void descriptors_clear(Descriptors *descriptors);

/* -1 if the file is not open. */
int descriptors_get(const Descriptors *descriptors, int file);
void descriptors_set(Descriptors *descriptors, int file, int number);
int descriptors_first_free(const Descriptors *descriptors);

/* Has their file system make the call, with the program's numbers. */
int64_t system_call_make(const SystemCall *call, Descriptors *descriptors);
