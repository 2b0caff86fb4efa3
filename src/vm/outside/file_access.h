/* What a run may do with the machine's files. All zeros is what `java` may do. The rest needs a journal. */
#pragma once

#include "base/common.h"

/* Two runs of one program, of which one writes the real files and the other to memory. Each finds the files
 * as they were, whichever is ahead. It must outlive their journals. */
typedef struct TwinRuns TwinRuns;

TwinRuns *twin_runs_new(void);
void twin_runs_free(TwinRuns *twins);

typedef struct {
    bool writes_to_memory; /* its changes are seen by itself alone */

    /* For code that is not trusted, or NULL. The run works in this folder, and sees no other files but the
     * JDK and its own classes, and no environment variables. It writes to memory. */
    const char *folder;

    TwinRuns *twins;  /* shared with a run beside this one, or NULL */
    bool reads_ahead; /* its viewer never pauses, so a read need not wait for its step */
} FileAccess;
