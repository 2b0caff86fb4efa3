/* A recording as the source of a run's events. Whatever the file holds, they are safe to fold and to draw.
 *
 * They are one traced stretch: perhaps what was printed and what happened before it, then a keyframe at any
 * step, and steps that count on from there, with no `gate` or `input` and no choice on offer. It skips to
 * the keyframes of its index, and takes no stops. The last is always `end`. At damage that is END_FAILED,
 * with the message as its tail. */
#pragma once

#include "replay/source/source.h"

/* Where a recording keeps the class's source: com/example/Main.java. NULL if the class names none. Free it
 * with g_free. */
char *playback_source_path(const ClassFile *class);
