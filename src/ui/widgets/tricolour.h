/* The colours of tracing, wherever an object is drawn: white, grey and black. */
#pragma once

#include "ui/widgets/widgets.h"

/* As model_colour, but what is still white when a pause has traced has none: it is garbage. */
MarkingColour tricolour_of(const Scene *scene, const ModelObject *object);

/* The fill, and an ink that can be read on it. Black is dark and white is light in every theme. `space` tints
 * what is exempt. */
Tone tricolour_tone(const Scene *scene, MarkingColour colour, SpaceId space);

/* The box of an object that has a colour. */
Style tricolour_style(const Scene *scene, const ModelObject *object, bool is_touched, float radius);

/* "grey", "queued", "lost". NULL for an object that the collector does not judge. */
const char *tricolour_name(const Scene *scene, const ModelObject *object);

const char *tricolour_help(const Scene *scene, MarkingColour colour);

/* The name on the upper edge of a card, which keeps its own colours. */
void draw_tricolour_tag(Scene *scene, Rect card, const ModelObject *object);
