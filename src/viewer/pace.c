#include "viewer/pace.h"

#include "model/explain/explanation.h"

/* A byte is the unit because a Chinese character has three, and takes about as long as three letters. */
#define BYTES_READ_PER_SECOND 30.0
#define GLANCE_SECONDS 0.5
#define LEAST_READING_SECONDS 1.5
#define MOST_READING_SECONDS 5.0
#define REREADING_SHARE 0.6 /* for a sentence that differs from the last only in its names and numbers */

#define ACCELERATION 1.2
#define SWEEP_SECONDS 1.0 /* at top speed, a pass over all objects still takes long enough to be seen */
#define LOWEST_TOP_SPEED 60.0

/* How many steps keep their own pace: of like ones among few objects and among many, and of a whole phase. */
enum { SLOW_AMONG_FEW = 8, SLOW_AMONG_MANY = 3, SLOW_IN_PHASE = 24, MANY_OBJECTS = 100 };

static size_t object_count(const Model *model) {
    size_t count = 0;
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++)
        count += model->heap.spaces[space].objects->len + (size_t)model->heap.spaces[space].summarised.count;
    return count;
}

static uint64_t beyond(uint64_t count, uint64_t limit) {
    return count > limit ? count - limit : 0;
}

/* How many steps ago the hurry began, or 0. Once a collection proves large, each phase hurries at once. */
static uint64_t hurried_steps(const Model *model) {
    const ModelCollection *collecting = &model->collecting;
    if (!collecting->is_active) return 0;
    if (MAX(collecting->marked_count, collecting->moved_count) > MANY_OBJECTS) return collecting->phase_steps;
    uint64_t slow = object_count(model) > MANY_OBJECTS ? SLOW_AMONG_MANY : SLOW_AMONG_FEW;
    return MAX(beyond(collecting->like_steps + 1, slow), beyond(collecting->phase_steps, SLOW_IN_PHASE));
}

static double hurried_speed(const Model *model, double speed, double hurried) {
    if (hurried == 0) return speed;
    double top_speed = MAX((double)object_count(model) / SWEEP_SECONDS, LOWEST_TOP_SPEED);
    return speed + MIN(ACCELERATION * hurried * (1 + log(hurried)), top_speed);
}

double pace_speed(const Model *model, double speed) {
    return hurried_speed(model, speed, (double)hurried_steps(model));
}

double pace_unpaused_speed(const Model *model, double speed, uint64_t earlier_steps) {
    return hurried_speed(
        model, speed,
        (double)beyond(earlier_steps, object_count(model) > MANY_OBJECTS ? SLOW_AMONG_MANY : SLOW_IN_PHASE));
}

static double speed_of_reading(double seconds) {
    return 1 / CLAMP(GLANCE_SECONDS + seconds, LEAST_READING_SECONDS, MOST_READING_SECONDS);
}

double pace_line_speed(const Line *line) {
    return speed_of_reading(line->sentence ? (double)strlen(line->sentence) / BYTES_READ_PER_SECOND : 0);
}

double pace_reading_speed(const Model *model) {
    if (hurried_steps(model)) return 1 / LEAST_READING_SECONDS;
    g_autoptr(Explanation) explanation = explanation_new(model);
    double reading = (double)strlen(explanation->sentence) / BYTES_READ_PER_SECOND;
    if (model->collecting.is_active && model->collecting.like_steps) reading *= REREADING_SHARE;
    return speed_of_reading(reading);
}
