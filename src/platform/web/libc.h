/* Where Emscripten's C library differs from GNU's. Every file of the web build begins with this. */
#pragma once

#include <limits.h>
#include <unistd.h>
#include <utime.h>

#undef PAGE_SIZE
#define ACCESSPERMS 0777
#define ALLPERMS 07777

int group_member(gid_t group);
