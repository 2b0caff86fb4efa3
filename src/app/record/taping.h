/* Runs the program once, and writes the part of the run that the options name as a .jvms file. */
#pragma once

#include "app/options.h"
#include "app/record/output_file.h"
#include "app/record/progress.h"

/* Once it has begun, neither Ctrl+C nor the format's limit is a failure: the file ends there. */
MUST_CHECK bool tape(const Options *options, OutputFile *file, Progress *progress, Error *error);
