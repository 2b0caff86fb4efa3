/* Looking into a heap dump: in a window, or for a still. */
#pragma once

#include "model/dump/browsing.h"
#include "ui/state/file_format.h"
#include "viewer/perspective.h"

MUST_CHECK Perspective *dump_browser_new(const char *path, const PictureOptions *picture, Error *error);
const Browsing *dump_browser_browsing(const Perspective *perspective);

/* The format is that of a still. */
MUST_CHECK bool dump_write_still(const Browsing *browsing, const PictureOptions *picture, FileFormat format,
                                 const char *path, Error *error);
