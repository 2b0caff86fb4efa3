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
    static const char *const names[] = {
        [COLLECTION_YOUNG] = "Young",
        [COLLECTION_FULL] = "Full",
        [COLLECTION_NORMAL] = "Young (Normal)",
        [COLLECTION_CONCURRENT_START] = "Young (Concurrent Start)",
        [COLLECTION_PREPARE_MIXED] = "Young (Prepare Mixed)",
        [COLLECTION_MIXED] = "Young (Mixed)",
        [COLLECTION_REMARK] = "Remark",
        [COLLECTION_CLEANUP] = "Cleanup",
    };
    return names[kind];
}

const char *collection_cause_name(CollectionCause cause) {
    static const char *const names[] = {
        [CAUSE_ALLOCATION_FAILURE] = "Allocation Failure",
        [CAUSE_SYSTEM_GC] = "System.gc()",
        [CAUSE_HEAP_DUMP] = "Heap Dump Initiated GC",
        [CAUSE_STRESS] = "GC stress",
        [CAUSE_METASPACE] = "Metadata GC Threshold",
        [CAUSE_METASPACE_LAST_RESORT] = "Metadata GC Clear Soft References",
        [CAUSE_EVACUATION] = "G1 Evacuation Pause",
        [CAUSE_HUMONGOUS] = "G1 Humongous Allocation",
        [CAUSE_PREVENTIVE] = "G1 Preventive Collection",
        [CAUSE_COMPACTION] = "G1 Compaction Pause",
        [CAUSE_NONE] = "No GC",
        [CAUSE_ERGONOMICS] = "Ergonomics",
    };
    return names[cause];
}

char *collection_title(const Collection *collection) {
    const char *kind = collection_kind_name(collection->kind);
    return collection->cause == CAUSE_NONE
               ? g_strdup(kind)
               : g_strdup_printf("%s (%s)", kind, collection_cause_name(collection->cause));
}
