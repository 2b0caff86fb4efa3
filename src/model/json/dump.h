/* A heap dump as JSON, in the form that docs/heap-dumps.md describes. */
#pragma once

#include "model/dump/browsing.h"

/* As one line, with the selected object in detail. Objects are written one by one, since there may be
 * millions. */
void json_write_dump(FILE *file, const Browsing *browsing);
