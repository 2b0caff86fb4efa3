/* A page cannot be copied, and so never has a link. */
#include "platform/fork.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

ForkOutcome process_fork(ProcessLink *link) {
    return FORK_FAILED;
}

void process_exit_copy(ProcessLink link) {
    abort();
}

bool link_send(ProcessLink link, Bytes message) {
    return false;
}

bool link_receive(ProcessLink link, GByteArray *message) {
    return false;
}

bool link_send_link(ProcessLink link, ProcessLink other) {
    return false;
}

bool link_receive_link(ProcessLink link, ProcessLink *other) {
    return false;
}

void links_close(const ProcessLink *links, size_t count) {}

Footprint process_footprint(void) {
    return (Footprint){0};
}
