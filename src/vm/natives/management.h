/* What the VM keeps for the beans of java.lang.management. */
#pragma once

#include "vm/loading/metaspace.h"

/* The heap has a pool for each SpaceRole, and a manager for each CollectionKind, that its collector names. */
typedef enum { POOL_METASPACE, POOL_CLASS_SPACE, POOL_HEAP, POOL_COUNT = POOL_HEAP + ROLE_RUNTIME } Pool;

typedef enum { MANAGER_METASPACE, MANAGER_YOUNG, MANAGER_FULL, MANAGER_COUNT } Manager;

/* One collection, as com.sun.management.GcInfo gives it. */
typedef struct {
    uint32_t id; /* counts one collector's collections, from 1 */
    CollectionCause cause;
    int64_t start, end; /* nanoseconds of uptime */
    Usage before[POOL_COUNT], after[POOL_COUNT];
} GcInfo;

/* A sensor is on from when a pool's usage reaches the threshold until it falls below. */
typedef struct {
    uint64_t threshold; /* 0 for none */
    bool is_on;
} Sensor;

typedef struct {
    struct {
        Ref bean;
        Usage after_collection;
        Sensor usage, collection_usage;
    } pools[POOL_COUNT];
    struct {
        Ref bean;
        GcInfo last;
        int64_t total_time; /* nanoseconds */
        bool has_listeners;
    } managers[MANAGER_COUNT];
    GArray *notices; /* what the Notification Thread has yet to send; NULL until it is started */
    GQueue notifier; /* where it waits */
    bool is_cpu_time_off, is_allocated_memory_off, monitors_contention;
    uint64_t allocated_by_ended_threads;
} Management;

/* At the end of each pause, which has taken so many nanoseconds. */
void management_note_pause(Vm *vm, const CollectedEvent *pause, const MetaspaceUsage *metaspace_before,
                           int64_t duration);

/* Compares the pools with their usage thresholds. */
void management_poll(Vm *vm);
