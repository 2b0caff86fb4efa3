/* A lesson made ready to be given without a VM or a JDK. Its folder has pack.json, with the lesson and its
 * script, and the recordings 1.jvms, 2.jvms and so on. It tells nothing of the machine that made it. */
#pragma once

#include "lessons/script.h"

#define PACK_FILE "pack.json"

/* Has the script's dry run, and fills the folder, whose path is absolute. The script then leads through the
 * recordings. Gives the paths of the files, to be freed with g_strfreev. */
MUST_CHECK char **pack_write(Script *script, const char *folder, Error *error);

/* Its script knows which stops are missed, and of no other difference from the lesson. */
typedef struct {
    Lesson *lesson;
    Script *script;
} Pack;

/* `path` is that of pack.json. Clear the pack even after a failure. */
MUST_CHECK bool pack_read(const char *path, Pack *pack, Error *error);
void pack_clear(Pack *pack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pack, pack_clear)
