/* posix/files.c and posix/system.c serve here too, on Emscripten's files in memory. These are the calls of
 * theirs that its C library lacks, or answers in a way that Java cannot use. There is one user, and files
 * have no extended attributes. */
#include "platform/files.h"

#include <grp.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <sys/xattr.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define USER "user"

/* The class library is the one for Linux, and parts of it refuse to work under another name. */
int uname(struct utsname *system) {
    *system = (struct utsname){"Linux", "localhost", .release = "browser", .machine = "wasm32"};
    return 0;
}

int getpwuid_r(uid_t user, struct passwd *entry, char *room, size_t size, struct passwd **found) {
    *entry = (struct passwd){.pw_name = USER, .pw_dir = "/home/" USER};
    *found = user == entry->pw_uid ? entry : NULL;
    return 0;
}

int getpwnam_r(const char *name, struct passwd *entry, char *room, size_t size, struct passwd **found) {
    return getpwuid_r(!g_str_equal(name, USER), entry, room, size, found);
}

int getgrgid_r(gid_t group, struct group *entry, char *room, size_t size, struct group **found) {
    *entry = (struct group){.gr_name = USER};
    *found = group == entry->gr_gid ? entry : NULL;
    return 0;
}

int getgrnam_r(const char *name, struct group *entry, char *room, size_t size, struct group **found) {
    return getgrgid_r(!g_str_equal(name, USER), entry, room, size, found);
}

int group_member(gid_t group) {
    return false;
}

ssize_t fgetxattr(int file, const char *name, void *value, size_t size) {
    return (ssize_t)fail_with(ENOTSUP);
}

ssize_t flistxattr(int file, char *names, size_t size) {
    return (ssize_t)fail_with(ENOTSUP);
}

int fsetxattr(int file, const char *name, const void *value, size_t size, int flags) {
    return (int)fail_with(ENOTSUP);
}

int fremovexattr(int file, const char *name) {
    return (int)fail_with(ENOTSUP);
}
