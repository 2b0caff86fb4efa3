/* The text of a picture, in the order of reading, for those who cannot see it. It is taken from the draw
 * list, so it serves any panel, and tells no more than the picture does. */
#pragma once

#include "model/state/model.h"
#include "ui/draw/draw_list.h"

typedef struct {
    char *title;  /* the first text; NULL if there is none */
    char **lines; /* all the rest */
} Transcript;

/* Of a picture with one panel. */
Transcript transcript_of(const DrawList *list);

/* What a diagram says lies in its arrows. This replaces the lines by the variables and the objects that it
 * shows. */
void transcript_tell_objects(Transcript *transcript, const DrawList *list, const Model *model);

void transcript_clear(Transcript *transcript);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transcript, transcript_clear)
