/* Packs boxes into a page in the order given, each as high and then as far left as it can go. So a box is not
 * moved by those that come after it, unless they would find no room otherwise. */
#pragma once

#include "ui/draw/geometry.h"

typedef struct PackedBox PackedBox;
struct PackedBox {
    float width, height;
    const PackedBox *near; /* an earlier one that it had best lie below, or NULL */
    bool is_stray;         /* these come last, and lie below the middle of that one */
    Position at;           /* the result: its upper left corner */
};

typedef struct {
    PackedBox *boxes;
    uint32_t count;
    float width, height; /* of the page */
    PackedBox spare;     /* there must be room for this in place of the strays */
} Packing;

/* False if no way is found. */
bool pack_within_page(const Packing *packing);

/* The page grows downwards, and to the width of the widest box. */
void pack_beyond_page(const Packing *packing);
