#include "events/events.h"

#define AS_INFO(CONSTANT, member, Struct, code) [code] = {#member, sizeof(Struct)},
static const struct {
    const char *name;
    size_t size;
} infos[EVENT_TYPE_LIMIT] = {EVENTS(AS_INFO)};

const char *event_name(EventType type) {
    return infos[type].name;
}

size_t event_size(EventType type) {
    return infos[type].size;
}
