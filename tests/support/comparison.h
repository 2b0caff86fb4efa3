/* Compares two models, field by field. */
#pragma once

#include "model/state/model.h"

/* Says what differs; NULL if nothing does. */
const char *objects_difference(const ModelObject *a, const ModelObject *b);

/* Says how they first differ in classes, heap, roots or threads; NULL if they do not. Free it with g_free. */
char *models_difference(const Model *a, const Model *b);
