/* Writing to a file descriptor, which may take only a part at a time. */
#pragma once

#include "base/common.h"

/* On failure, errno says why. */
bool write_fully(int descriptor, Bytes bytes);
