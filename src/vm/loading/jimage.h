/* Reads the JDK's classes out of its lib/modules, the "jimage". */
#pragma once

#include "base/error.h"
#include "platform/memory.h"

typedef struct Jimage Jimage;

MUST_CHECK Jimage *jimage_open(const char *path, Error *error);
void jimage_close(Jimage *image);

ConstantFile *jimage_file(const Jimage *image);

/* The class file of `name` in `module`; its data is NULL if there is none. It lasts as long as the image. */
Bytes jimage_find_class(const Jimage *image, const char *module, const char *name);
