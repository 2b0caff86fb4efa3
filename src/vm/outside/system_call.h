/* Every request of the VM's to the operating system, as a value that can be compared, noted and made. */
#pragma once

#include "base/common.h"

#include <sys/types.h>

/* The comments name the members of SystemCall that count. "file|path" is the path, unless that is NULL. */
typedef enum {
    CALL_FACT,         /* path, as a name for it; data, which is also the answer */
    CALL_END,          /* does nothing: the program is over */
    CALL_OPEN,         /* path, flags, mode */
    CALL_DUPLICATE,    /* file */
    CALL_CLOSE,        /* file */
    CALL_READ,         /* file */
    CALL_READ_AT,      /* file, offset */
    CALL_SEEK,         /* file, offset, flags */
    CALL_AVAILABLE,    /* file */
    CALL_SYNC,         /* file */
    CALL_LOCK,         /* file, offset, length, flags: F_RDLCK, F_WRLCK or F_UNLCK */
    CALL_STATUS,       /* file|path, flags; the answer is a struct stat */
    CALL_STORE_STATUS, /* path; the answer is a struct statvfs */
    CALL_ACCESS,       /* path, mode */
    CALL_REAL_PATH,    /* path */
    CALL_READ_LINK,    /* path */
    CALL_LIST,         /* path; the answer is the names, sorted, each closed by NUL */

    /* The rest change something. */
    CALL_WRITE,         /* file, data; writes all or fails */
    CALL_WRITE_AT,      /* file, data, offset */
    CALL_TRUNCATE,      /* file, length */
    CALL_MAKE_FOLDER,   /* path, mode */
    CALL_REMOVE,        /* path, flags: AT_REMOVEDIR for a folder */
    CALL_RENAME,        /* path, target */
    CALL_LINK,          /* path, which is new; target */
    CALL_SYMBOLIC_LINK, /* likewise */
    CALL_CHANGE_MODE,   /* file|path, mode */
    CALL_CHANGE_OWNER,  /* file|path, data: an Owner */
    CALL_CHANGE_TIMES,  /* file|path, flags, data: two struct timespec */
} CallKind;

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

/* The program numbers its open files by itself, so the numbers are the same in each run. 0, 1 and 2 are the
 * console's, and are never closed. */
typedef struct {
    GArray *real; /* of int, by the program's number; -1 where that is free */
} Descriptors;

void descriptors_init(Descriptors *descriptors);
void descriptors_clear(Descriptors *descriptors);

/* -1 if the file is not open. */
int descriptors_get(const Descriptors *descriptors, int file);
void descriptors_set(Descriptors *descriptors, int file, int real);
int descriptors_first_free(const Descriptors *descriptors);

/* Gives what the system gives: -1 with errno for a failure. */
int64_t system_call_make(const SystemCall *call, Descriptors *descriptors);
