/* One object of the heap, as a card with its fields or as something smaller. An object of the library shows
 * what it means, such as a String's text, until it is opened. */
#pragma once

#include "ui/widgets/widgets.h"

#define BLOCK_HEIGHT 27.0F

typedef enum {
    SHAPE_CARD,  /* title and fields */
    SHAPE_BLOCK, /* only the title */
    SHAPE_CHIP,  /* a narrow label */
} Shape;

/* Whether its real fields are shown, and its parts get cards of their own. */
bool object_is_open(const Scene *scene, const ModelObject *object);

/* Whether the user has turned to more of its rows. */
bool object_is_paged(const Scene *scene, const ModelObject *object);

float object_card_height(Scene *scene, const ModelObject *object, float width);

/* If a collection has already copied the object out of `space`, this draws the forwarding pointer. */
void draw_object(Scene *scene, Rect rect, const ModelObject *object, SpaceId space, Shape shape);
