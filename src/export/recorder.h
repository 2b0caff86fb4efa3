/* What the window's Record button does. It films what the screen shows, and saves that in a task,
 * under a new name in the current folder. How it stands is in the screen's view. */
#pragma once

#include "viewer/player.h"

/* Freeing one waits for its file, and tells of that on stderr. */
extern const RecorderType file_recorder;

/* Whether anything that a recorder had to save as it was freed is missing or not whole. */
bool recorder_has_failed_on_closing(void);
