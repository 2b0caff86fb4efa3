/* Takes checkpoints of a VM, and connects one that has been resumed with its viewer.
 *
 *   viewer's process:  viewer <- channel <- VM ~~fork~~> checkpoint ~~fork~~> resumed VM ~~fork~~> checkpoint
 *                      viewer <- channel <- relay_serve <--------- link --------'
 *
 * A checkpoint sleeps, and forks whenever it is asked to. The copy goes on with the run. It has no file open,
 * and makes all calls to the journal and the channel in the viewer's process. So it is a VM like any other,
 * which may take the lead, and nothing outside happens twice. */
#pragma once

#include "base/remote.h"
#include "replay/source/debuggee.h"

#include <time.h>

/* There is one for each channel. A resumed VM goes on with the one that it has inherited. */
typedef struct {
    Checkpointer checkpointer;
    Debuggee *debuggee;
    Channel *channel;
    const Model *model; /* that the viewer is folding the channel's events into, or NULL */

    /* At its VM's last offer: */
    uint64_t faulted;
    clock_t offered_at;
    int64_t interval; /* until the next, in microseconds */

    bool is_resumed; /* this is that VM's process */
    Remote remote;
    int64_t next_glance; /* at the viewer's commands */

    ProcessLink vm;     /* while it serves one, */
    StopRequest *stops; /* which has a copy of these, or NULL */
    bool has_vm_finished;
} Relay;

void relay_init(Relay *relay, Debuggee *debuggee, Channel *channel);

/* For the VM's task, when the run is over. If it has been resumed, its process ends here. */
void relay_end_run(Relay *relay);

/* Stands in for that VM on the channel, until it has gone. Closes the link. False if it has been killed. */
MUST_CHECK bool relay_serve(Relay *relay, ProcessLink vm);
