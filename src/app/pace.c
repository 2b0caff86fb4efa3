#include "app/pace.h"

#include "model/explanation.h"

#include <math.h>

/* A byte is the unit because a Chinese character has three, and takes about as long as three letters. */
#define BYTES_READ_PER_SECOND 30.0
#define GLANCE_SECONDS 0.5
#define LEAST_READING_SECONDS 1.5
#define MOST_READING_SECONDS 5.0

#define ACCELERATION 0.8
#define SWEEP_SECONDS 1.2 /* at top speed, a pass over all objects still takes long enough to be seen */
#define LOWEST_TOP_SPEED 60.0

/* How many steps keep their own pace: of a run of like ones, and of a phase in which they vary. */
enum { SLOW_LIKE_STEPS = 3, SLOW_PHASE_STEPS = 24, MANY_OBJECTS = 100 };

/* How many steps ago the hurry began, or 0. A collection that has proved large hurries from a phase's start.
 */
static uint64_t hurried_steps(const ModelCollection *collecting) {
    if (!collecting->is_active) return 0;
    if (collecting->marked_count + collecting->moved_count > MANY_OBJECTS) return collecting->phase_steps;
    return MAX(collecting->like_steps - MIN(collecting->like_steps, SLOW_LIKE_STEPS - 1),
               collecting->phase_steps - MIN(collecting->phase_steps, SLOW_PHASE_STEPS));
}

static double top_speed(const Model *model) {
    double objects = 0;
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) objects += model->heap.spaces[space].objects->len;
    return MAX(objects / SWEEP_SECONDS, LOWEST_TOP_SPEED);
}

double pace_speed(const Model *model, double speed) {
    double hurried = (double)hurried_steps(&model->collecting);
    if (hurried == 0) return speed;
    return speed + MIN(ACCELERATION * hurried * (1 + log(hurried)), top_speed(model));
}

double pace_reading_speed(const Model *model) {
    /* A sentence that differs from the last one only in its numbers is read at a glance. */
    const ModelCollection *collecting = &model->collecting;
    if (hurried_steps(collecting) || (collecting->is_active && collecting->like_steps))
        return 1 / LEAST_READING_SECONDS;
    g_autoptr(Explanation) explanation = explanation_new(model);
    double seconds = GLANCE_SECONDS + (double)strlen(explanation->sentence) / BYTES_READ_PER_SECOND;
    return 1 / CLAMP(seconds, LEAST_READING_SECONDS, MOST_READING_SECONDS);
}
