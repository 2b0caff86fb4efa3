/* The pictures of two runs side by side, for a still or a film. Each run has captions of its own, which stay
 * until its own step has moved. */
#pragma once

#include "viewer/pair_frame.h"

/* All zero at first. */
typedef struct {
    Picture *pictures[SIDES];
    Picture *aftermaths[SIDES]; /* of the step that has led to each; may be NULL */
    Aftermath coming[SIDES];
    uint64_t noted_steps[SIDES];
} PairShots;

void pair_shots_clear(PairShots *shots);

/* The scale at which half of the screen holds a run. Below, `whole` has that. */
float pair_shots_scale(const Screen *whole);

/* As film_note_step. */
void pair_shots_note(PairShots *shots, size_t side, const Model *model);

/* Draws one run anew, with that view. */
void pair_shots_take(PairShots *shots, size_t side, const Screen *whole, const View *view, Session *session);

/* Both as they were last taken, in their frame. With `is_aftermath` it is NULL unless either has one. */
Picture *pair_shots_picture(const PairShots *shots, const Screen *whole, Session *const sessions[SIDES],
                            size_t leader, bool is_aftermath);
