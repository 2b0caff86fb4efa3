/* Gives a lesson to a camera, at the pace of a reader. */
#pragma once

#include "app/lesson/route.h"
#include "app/record/film.h"

typedef struct {
    const Script *script;
    Screen *screen;
    Journey journey;
} Filming;

static inline void filming_clear(Filming *filming) {
    journey_clear(&filming->journey);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filming, filming_clear)

/* The slides from `first` to `last`, with the way to each unless the screen's options ask for a still. */
MUST_CHECK Film *film_slides(Filming *filming, size_t first, size_t last, Error *error);
