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

const char *collection_kind_name(CollectionKind kind) {
    return kind == COLLECTION_YOUNG ? "Young" : "Full";
}

const char *collection_cause_name(CollectionCause cause) {
    static const char *const names[] = {
        [CAUSE_ALLOCATION_FAILURE] = "Allocation Failure",
        [CAUSE_SYSTEM_GC] = "System.gc()",
        [CAUSE_STRESS] = "GC stress",
        [CAUSE_METASPACE] = "Metadata GC Threshold",
        [CAUSE_METASPACE_LAST_RESORT] = "Metadata GC Clear Soft References",
    };
    return names[cause];
}
