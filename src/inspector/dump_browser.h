/* Looking into a heap dump: in a window, or for a still. */
#pragma once

#include "ui/dump/dump_page.h"
#include "ui/state/file_format.h"
#include "viewer/perspective.h"

/* A large dump is read beside the window, which shows how far that has come, or why it has failed. */
MUST_CHECK Perspective *dump_browser_new(const char *path, const PictureOptions *picture, Error *error);
const char *dump_browser_name(const Perspective *perspective);
char *dump_browser_sentence(const Perspective *perspective);           /* free it with g_free */
const Browsing *dump_browser_browsing(const Perspective *perspective); /* NULL unless it has been read */

/* A compact display shows one at a time, once the dump has been read. */
DumpPanel dump_browser_panel(const Perspective *perspective);
void dump_browser_choose_panel(Perspective *perspective, DumpPanel panel);

/* The format is that of a still. */
MUST_CHECK bool dump_write_still(const Browsing *browsing, const PictureOptions *picture, FileFormat format,
                                 const char *path, Error *error);
