#include "base/descriptors.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

bool write_fully(int descriptor, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(descriptor, bytes.data + done, bytes.size - done);
        if (count < 0 && errno != EINTR) return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool can_read(int descriptor, int timeout_milliseconds) {
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    return descriptor < 0 || poll(&wanted, 1, timeout_milliseconds) > 0;
}
