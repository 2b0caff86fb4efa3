#include "platform/system.h"

/* Those that a call on a file can give. Emscripten has WASI's numbers for them. */
/* clang-format off */
static const int linux_errors[] = {
    [1] = EPERM, ENOENT, ESRCH, EINTR, EIO, ENXIO, E2BIG, ENOEXEC, EBADF, ECHILD, EAGAIN, ENOMEM, EACCES, EFAULT,
    ENOTBLK, EBUSY, EEXIST, EXDEV, ENODEV, ENOTDIR, EISDIR, EINVAL, ENFILE, EMFILE, ENOTTY, ETXTBSY, EFBIG, ENOSPC,
    ESPIPE, EROFS, EMLINK, EPIPE, EDOM, ERANGE, EDEADLK, ENAMETOOLONG, ENOLCK, ENOSYS, ENOTEMPTY, ELOOP,
    [61] = ENODATA, [75] = EOVERFLOW, [84] = EILSEQ, [95] = ENOTSUP, [122] = EDQUOT,
};
/* clang-format on */

int errno_to_linux(int error) {
    for (size_t number = 0; number < G_N_ELEMENTS(linux_errors); number++)
        if (linux_errors[number] == error) return (int)number;
    return error;
}

int errno_from_linux(int number) {
    return (size_t)number < G_N_ELEMENTS(linux_errors) && linux_errors[number] ? linux_errors[number]
                                                                               : number;
}
