/* What a teacher can ask of a lesson: the keys, the bar above a slide, and the list of keys. */
#pragma once

#include "ui/lesson/slide.h"

#define CONTROLS_HEIGHT 44.0F

/* The subject of ACTION_PRESENT. */
typedef enum {
    PRESENT_NOTHING,
    PRESENT_EXPLORE, /* or come back */
    PRESENT_ENLARGE,
    PRESENT_NOTES,
    PRESENT_NEXT,
    PRESENT_PREVIOUS,
    PRESENT_FIRST,
    PRESENT_LAST,
    PRESENT_BLANK,
    PRESENT_KEYS,
    PRESENT_GO,   /* to the slide that the action's index numbers */
    PRESENT_PICK, /* the choice at that index */
} Presenting;

static inline Action presenting(Presenting what) {
    return (Action){.kind = ACTION_PRESENT, .subject = what};
}

static inline Action picking(size_t choice) {
    return (Action){ACTION_PRESENT, PRESENT_PICK, (int64_t)choice};
}

/* What the key does in a lesson, which may be what it does everywhere. */
Action controls_action_for_key(uint32_t key);

void controls_draw(const Slide *slide, Scene *scene, Rect bar);

/* The list of keys, with one row chosen, and what its rows do. The choices of a question come first. */
void controls_draw_keys(const Slide *slide, Scene *scene, Rect window);
size_t controls_key_count(size_t choice_count);
Action controls_key_action(size_t choice_count, size_t row);
