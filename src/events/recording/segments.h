/* Cuts each keyframe of an index into blocks, such that most are those of the keyframe before it. The objects
 * get a block for each *segment* of their space. If only fields have changed in one, its block is repeated
 * all the same, and a *patch* of `write` events makes up for that. Patches are repeated in their turn, until
 * they are too many. */
#pragma once

#include "events/events.h"
#include "events/recording/format.h"

typedef struct Segmenter Segmenter;

Segmenter *segmenter_new(void);
void segmenter_free(Segmenter *segmenter);

/* The events of a keyframe, as model_tell gives them. */
void segmenter_add(Segmenter *segmenter, const Event *event);

typedef struct {
    Repeat repeat; /* if it counts any, there are no events */
    GBytes *events;
    bool is_like_opening; /* it tells of the JDK's objects or classes, as the opening of the recording does */
} KeyframeBlock;

typedef struct {
    GArray *blocks;       /* of KeyframeBlock; the last has events. Free it with g_array_unref. */
    uint64_t size;        /* of its events, the repeated ones too */
    uint32_t block_total; /* of all keyframes so far, with each repetition counted */
} CutKeyframe;

/* Ends the keyframe. All its blocks must be written, or no later ones. */
CutKeyframe segmenter_finish(Segmenter *segmenter);
