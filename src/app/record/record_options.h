/* The options that belong to recording. */
#pragma once

#include "app/options.h"

MUST_CHECK bool record_options_read_fps(RecordOptions *record, const char *value, Error *error);
MUST_CHECK bool record_options_read_only(RecordOptions *record, const char *value, Error *error);
MUST_CHECK bool record_options_read_panel(RecordOptions *record, const char *value, Error *error);

/* Once all are read: tells the format from the file's name, refuses what does not suit it, and fills in its
 * defaults. */
MUST_CHECK bool record_options_settle(Options *options, Error *error);

/* What --fps asks for, as far as the format can go; or else the format's usual rate. */
int record_options_fps(const RecordOptions *record, FileFormat format);
