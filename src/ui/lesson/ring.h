/* The stroke of a highlighter pen around a part of a picture. It never crosses a text: it keeps to the gaps
 * between them, and is lifted where there is none. */
#pragma once

#include "ui/widgets/scene.h"

/* As a group with that key, once all text is drawn. */
void ring_draw(Scene *scene, Key key, Rect around);
