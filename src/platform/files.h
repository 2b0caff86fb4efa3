/* Files. A request to the system is a value, so it can be compared, logged and served elsewhere. */
#pragma once

#include "platform/basics.h"
#include "platform/unix.h"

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

typedef struct SystemCall {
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

/* The machine's own, or one that lies over it. */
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

/* Makes a call whose answer is of any size, and adds a NUL to that. Free it with g_free. NULL on failure. */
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

/* ---- The machine's own files. Their numbers are the process's descriptors. Failures set errno. ---- */

FileSystem *host_files(void);
#define HOST_CALL(...) FILE_SYSTEM_CALL(host_files(), __VA_ARGS__)

/* The same, but a call that would wait for a pipe or a terminal fails with EAGAIN. */
FileSystem *host_files_without_waiting(void);

/* Takes -1 too. */
void host_close(int descriptor);

bool host_status(int descriptor, struct stat *status);
bool write_fully(int descriptor, Bytes bytes);

/* Whether a read would return at once, be it with the end or with an error. A timeout of -1 is for ever. */
bool can_read(int descriptor, int timeout_milliseconds);

/* With all links followed, or NULL. Free it with g_free. */
char *host_real_path(const char *path);

bool is_terminal(int descriptor);

/* Its end for writing never waits. */
bool pipe_open(int ends[2]);

/* The descriptor that a name such as /dev/fd/3 stands for, or -1. */
int descriptor_named(const char *path);

/* An empty file with no name, so that nothing is left of it however the process ends; or -1. */
int temporary_file_open(void);

/* One that can be given a name in that folder later. Some file systems have no such files. */
int nameless_file_open(const char *folder, mode_t mode);
bool nameless_file_link(int descriptor, const char *path);

/* The lock lasts until the file is closed. False if another has it. */
bool file_try_lock(int descriptor);
