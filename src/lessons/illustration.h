/* The pictures on a lesson's slides. A lesson may come from anyone, and a page carries its pictures away, so
 * they must lie in its folder. */
#pragma once

#include "ui/render/image.h"

/* Those of one lesson: Images by their files' paths. Free it with g_hash_table_unref. */
GHashTable *illustrations_new(void);

/* `name` starts from the folder of `lesson_path`. The table keeps the image. */
MUST_CHECK Image *illustration_open(GHashTable *images, const char *lesson_path, const char *name,
                                    Error *error);
