/* The perspective in which a file is chosen. It needs no desktop's help. */
#pragma once

#include "workbench/page.h"

/* It is over when it gives ACTION_CLOSE, or has left a choice. */
MUST_CHECK Perspective *chooser_new(const PictureOptions *options, const char *folder, Choice *choice,
                                    Error *error);

/* What a file is by its ending, in the current language; NULL if jvmscope does not open such. */
const char *openable_kind(const char *path);
