#pragma once

#include "ui/state/file_format.h"
#include "viewer/screen.h"

/* Writes the picture of a page that shows no run, and takes it over. */
MUST_CHECK bool still_write(Screen *screen, Picture *picture, FileFormat format, const char *path,
                            Error *error);
