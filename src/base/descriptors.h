/* Waiting for a file descriptor, and writing to one that may take only a part at a time. */
#pragma once

#include "base/common.h"

/* On failure, errno says why. */
bool write_fully(int descriptor, Bytes bytes);

/* Whether a read would return at once, be it with the end or with an error. A timeout of -1 is for ever. */
bool can_read(int descriptor, int timeout_milliseconds);
