/* The constants and structs of Unix: open flags, errno values, signal numbers, struct stat. The JDK's classes
 * speak in these on every platform. Only platform/ calls the functions that come along with them. */
#pragma once

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
