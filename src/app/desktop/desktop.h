/* The shell for a desktop, and all of jvmscope that knows SDL. */
#pragma once

#include "workbench/workbench.h"

MUST_CHECK Fonts *system_fonts_new(Error *error);

/* Shows a workbench in a window until that is closed. False if it cannot be opened, or if a recording could
 * not be saved at the end. */
bool window_run(const RunOptions *run, const PictureOptions *picture, const LessonOptions *lesson,
                const InspectorOptions *inspector, Error *error);
