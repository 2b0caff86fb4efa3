/* The panels of a collector that has workers. */
#pragma once

#include "ui/widgets/widgets.h"

static inline bool has_workers(const Scene *scene) {
    return scene->model->heap.limits.worker_count > 0;
}

/* A lane for each worker of the running pause. */
void workers_panel(Scene *scene, Rect area);
float workers_panel_height(const Scene *scene);

/* The numbers that adaptive sizing goes by. Its height is 0 for any other collector. */
void sizing_panel(Scene *scene, Rect area);
float sizing_panel_height(const Scene *scene);
