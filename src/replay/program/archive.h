/* Reads single files out of a jar or a zip. */
#pragma once

#include "base/common.h"

typedef struct Archive Archive;

/* NULL if there is no such file, or it is no zip. */
Archive *archive_open(const char *path);
void archive_free(void *archive); /* takes NULL too */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

/* An entry may lie in one more folder than its name says, as the JDK's sources lie in that of their module.
 */
bool archive_has(const Archive *archive, const char *name);

/* The names of its entries. Free them with g_strfreev. */
char **archive_list(const Archive *archive);

/* NULL if it is missing or damaged, or has more than `limit` bytes. */
GBytes *archive_read(const Archive *archive, const char *name, size_t limit);
