/* What a player runs and shows, in the words of a lesson's file. Free lists of words with g_strfreev. */
#pragma once

#include "ui/lesson/arrangement.h"
#include "viewer/player.h"

#include <cJSON.h>

/* The "flags", "arguments" and "versus" of its run, as far as they name no file. `second` may be NULL. */
cJSON *capture_flags(const Player *player, const Player *second);

/* All that its program has been given to read. Free it with g_free. */
char *capture_input(const Player *player);

/* The ThreadChoices on the way to that step. Of several at one step, only the last counts. */
GArray *capture_choices(const Player *player, uint64_t step);

/* Its view's main panels, but for what the user has switched, opened or enlarged. */
Arrangement capture_arrangement(const Player *player);

/* Its "view" and any "panels". */
cJSON *capture_look(const Player *player);

/* Sets a stop's "object", "class" and "statics". */
void capture_selection(const Player *player, cJSON *stop);

cJSON *json_of_panels(const Arrangement *arrangement);

/* False if it has that panel already, or no room for it. */
bool arrangement_add(Arrangement *arrangement, const LonePanel *panel);

/* ---- Rings and answers ---- */

/* Where a highlight is in its picture; empty if it is not on show. */
Rect capture_ring_place(const Player *player, const char *highlight);

typedef struct {
    char *highlight;
    Rect rect;
} RingTarget;

/* All in its picture that can be ringed. Free them with g_array_unref. */
GArray *capture_ring_targets(const Player *player);

/* The smallest at that position, or NULL. */
const RingTarget *ring_target_at(const GArray *targets, Position position);

/* Its highlight, with a variable in place of an object's number where one leads there. Free it with g_free.
 */
char *capture_ring(const Player *player, const RingTarget *target);

/* Probes that make good questions at its step. */
char **capture_probes(const Player *player);
