/* Looking into a heap dump: in a window, or for a still. */
#pragma once

#include "model/dump/browsing.h"
#include "ui/state/file_format.h"
#include "viewer/perspective.h"

/* A large dump is read beside the window, which shows how far that has come, or why it has failed. */
MUST_CHECK Perspective *dump_browser_new(const char *path, const PictureOptions *picture, Error *error);
const char *dump_browser_name(const Perspective *perspective);
char *dump_browser_sentence(const Perspective *perspective); /* free it with g_free */

/* The format is that of a still. */
MUST_CHECK bool dump_write_still(const Browsing *browsing, const PictureOptions *picture, FileFormat format,
                                 const char *path, Error *error);
