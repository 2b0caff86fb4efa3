/* Turns a moment of a script into a picture. The window, films, pages and the check all come here. */
#pragma once

#include "lessons/script.h"
#include "viewer/screen.h"

#define PHONE_WIDTH 376.0F

/* Each takes a slide with what the script does not know: controls, a note, an enlarged panel. */

/* The sessions stand at the beat. A slide of text needs none. */
Picture *picture_of_stop(Screen *screen, const Script *script, Beat beat, Session *const sessions[SIDE_COUNT],
                         Slide slide);

/* The opening or the closing; or, if the slide is an aside, the bar of any. The script may still be blank. */
Picture *picture_of_page(Screen *screen, const Script *script, size_t number, Slide slide);

/* Sets the view as the stop has it. */
void stop_set_view(const Stop *stop, const Model *model, View *view);

/* Makes it a slide for a phone, with one of the stop's panels, which are counted side by side. False beyond
 * the last. */
bool stop_part(const Stop *stop, size_t index, Slide *slide);
