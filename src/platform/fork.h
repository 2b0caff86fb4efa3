/* Copies of this process, which share its memory until either writes to it. A copy has only the thread that
 * has made it, and no open file but the console and a link, over which it sends and receives messages. It
 * must exit as soon as it finds that link closed, and so none outlives its user. A browser can make no copy.
 */
#pragma once

#include "platform/basics.h"

typedef struct {
    int socket;
    GPid child; /* at the other end, if that is this process's own; or 0 */
} ProcessLink;

typedef enum { FORK_FAILED, FORK_IN_PARENT, FORK_IN_CHILD } ForkOutcome;

/* Each side gets its end of a new link. */
ForkOutcome process_fork(ProcessLink *link);

/* For a copy. Nothing is flushed, and no handler runs. */
G_GNUC_NORETURN void process_exit_copy(ProcessLink link);

/* These wait, and give false if the other end has been closed. */
bool link_send(ProcessLink link, Bytes message);
MUST_CHECK bool link_receive(ProcessLink link, GByteArray *message);

/* Hands over another link, which is then closed on this side. */
bool link_send_link(ProcessLink link, ProcessLink other);
MUST_CHECK bool link_receive_link(ProcessLink link, ProcessLink *other);

/* Returns when their children have exited. */
void links_close(const ProcessLink *links, size_t count);

/* What tells how much memory a process's copies can come to hold. */
typedef struct {
    GPid process;
    uint64_t resident; /* bytes, apart from mapped files */
    uint64_t faulted;  /* bytes so far; a page counts again when it is first written after a fork */
} Footprint;

Footprint process_footprint(void);
