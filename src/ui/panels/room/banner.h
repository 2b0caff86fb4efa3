/* A word from the room to the user, over whatever the window shows. */
#pragma once

#include "ui/panels/room/page_parts.h"

/* The first keys to know, for someone who has never run a program here. */
void banner_of_first_keys(Scene *scene, Rect window);

void banner_of_problem(Scene *scene, Rect window, const char *problem);
