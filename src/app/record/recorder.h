/* What the window's Record button does. It films what the screen shows, and saves that on a thread of its
 * own, under a new name in the current folder. How it stands is in the screen's view. Times are in seconds.
 */
#pragma once

#include "app/screen.h"

typedef struct Recorder Recorder;

/* It borrows both. */
Recorder *recorder_new(Screen *screen, Session *session);

/* Saves what has been filmed, or the rest of the run, waits for that, and tells of the file on stderr. */
void recorder_free(Recorder *recorder);

/* Whether anything that a recorder had to save as it was freed is missing or not whole. */
bool recorder_has_failed_on_closing(void);

/* Opens or closes the menu, or ends the film or the saving of the run. */
void recorder_press(Recorder *recorder, double now);

/* A still is saved at once. */
void recorder_start(Recorder *recorder, FileFormat format, double now);

/* Saves the run as a .jvms file, up to the furthest step that has been reached. session_work does the work.
 */
void recorder_save_run(Recorder *recorder, double now);

/* While it is, the session must stay with its run: no restart, and no other choice of thread. */
bool recorder_is_saving_run(const Recorder *recorder);

/* If so, tells the user to wait. */
bool recorder_holds_run(Recorder *recorder);

/* The screen may have changed, with that much motion. */
void recorder_watch(Recorder *recorder, double now, double motion);

/* Looks how the saving goes. True if the view has changed. */
bool recorder_update(Recorder *recorder);
