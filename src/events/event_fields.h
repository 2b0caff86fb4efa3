/* The fields of each event, as the codec writes them, with the highest value that each may have.
 *
 * A field is known by its place in its list, and is 0 until an event has set it. So put a new one last, and
 * let 0 mean what was true before it: old recordings then keep opening. A field of events.h that is missing
 * here stops the build of codec/fields.c with "missing initializer". */
#pragma once

#include "events/events.h"

#define ANY_VALUE UINT64_MAX /* that its type can hold */
#define MOST_STEPS (UINT64_C(1) << 62)
#define MOST_BYTES (UINT64_C(1) << 40)

/* clang-format off */

/* ---- Parts of several events ---- */

#define STEP_FIELDS(F) F(step.number, MOST_STEPS) F(step.thread, ANY_VALUE)
#define COLLECTION_FIELDS(F) \
    F(collection.number, INT32_MAX) F(collection.kind, COLLECTION_KIND_COUNT - 1) \
    F(collection.cause, CAUSE_COUNT - 1) F(collection.reason, FULL_LAST_RESORT) \
    F(collection.is_skipped, true) F(collection.old_available, MOST_BYTES) \
    F(collection.usual_promotion, MOST_BYTES) F(collection.requested, MOST_BYTES)
#define LATER_COLLECTION_FIELDS(F) F(collection.phases, PHASE_BIT(COUNT) - 1) F(collection.id, INT32_MAX)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `when` names a member */
#define USAGE_FIELDS(F, when, role) F(when.by_role[role].used, MOST_BYTES) F(when.by_role[role].capacity, MOST_BYTES)

/* ---- Steps ---- */

#define FIELDS_OF_INSTRUCTION(F) STEP_FIELDS(F) F(offers_choice, true)
#define FIELDS_OF_CALL(F) STEP_FIELDS(F)
#define FIELDS_OF_CLASS_STAGE(F) \
    STEP_FIELDS(F) F(stage, STAGE_INITIALIZE) F(class_id, ANY_VALUE) F(loader, ANY_VALUE)
#define FIELDS_OF_UNWIND(F) STEP_FIELDS(F) F(exception, ANY_VALUE) F(handler, ANY_VALUE) F(kind, THROW_UNCAUGHT)
#define FIELDS_OF_GC_BEGIN(F) STEP_FIELDS(F) COLLECTION_FIELDS(F) LATER_COLLECTION_FIELDS(F)
#define FIELDS_OF_GC_MOVE(F) \
    STEP_FIELDS(F) F(object, ANY_VALUE) F(referrer, ANY_VALUE) F(to, MOST_SPACES - 1) F(offset, MOST_BYTES) \
    F(new_age, MAX_AGE) F(reason, PLACEMENT_COUNT - 1)
#define FIELDS_OF_GC_SUMMARISED(F) STEP_FIELDS(F) F(object, ANY_VALUE)
#define FIELDS_OF_GC_FINISH(F) \
    STEP_FIELDS(F) F(folded_bytes, MOST_BYTES) F(summarised_moved_bytes, MOST_BYTES) \
    F(summarised_freed_bytes, MOST_BYTES)
#define FIELDS_OF_GC_PHASE(F) STEP_FIELDS(F) F(phase, GC_PHASE_COUNT - 1) F(folded_bytes, MOST_BYTES)
#define FIELDS_OF_GC_CARDS(F) STEP_FIELDS(F) F(first, INT32_MAX) F(count, INT32_MAX)
#define FIELDS_OF_GC_MARK(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(referrer, ANY_VALUE)
#define FIELDS_OF_GC_FORWARD(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(to, MOST_SPACES - 1) F(offset, MOST_BYTES)
#define FIELDS_OF_GC_ADJUST(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(count, ANY_VALUE)
#define FIELDS_OF_GC_SWEEP(F) STEP_FIELDS(F) F(offset, MOST_BYTES) F(size, MOST_BYTES) F(count, ANY_VALUE)
#define FIELDS_OF_GC_RELEASE(F) STEP_FIELDS(F) F(object, ANY_VALUE) F(referrer, ANY_VALUE)
#define FIELDS_OF_GC_REFERENCE(F) \
    STEP_FIELDS(F) F(reference, ANY_VALUE) F(referent, ANY_VALUE) F(strength, STRENGTH_PHANTOM)
#define FIELDS_OF_GC_REGION(F) STEP_FIELDS(F) F(region, MOST_REGIONS - 1) F(fate, REGION_IS_PRUNED)
#define FIELDS_OF_GC_UNLOAD(F) STEP_FIELDS(F) F(loader, ANY_VALUE)
#define FIELDS_OF_COMPILE(F) STEP_FIELDS(F) F(method, ANY_VALUE)

/* ---- The run ---- */

#define FIELDS_OF_KEYFRAME(F) \
    F(step, MOST_STEPS) F(mark_layout.hash_shift, 64 - HASH_BITS) F(mark_layout.locks_in_place, true) \
    F(next_object, ANY_VALUE) F(unpaused_steps, MOST_STEPS)
#define FIELDS_OF_SKIPPING(F) F(step, MOST_STEPS) F(next_object, ANY_VALUE)
#define FIELDS_OF_LANDMARK(F) F(step, MOST_STEPS) F(kind, LANDMARK_FAILURE)
#define FIELDS_OF_GATE(F) F(step, MOST_STEPS)
#define FIELDS_OF_OUTPUT(F) F(step, MOST_STEPS) F(stream, STREAM_ERR)
#define FIELDS_OF_INPUT(F) F(is_awaited, true)
#define FIELDS_OF_END(F) \
    F(step_count, MOST_STEPS) F(reason, END_OBJECT_LOST) F(exit_status, ANY_VALUE) F(next_object, ANY_VALUE)

/* ---- Metaspace ---- */

#define FIELDS_OF_LOADER(F) F(id, ANY_VALUE) F(parent, ANY_VALUE) F(kind, LOADER_CUSTOM) F(object, ANY_VALUE)
#define FIELDS_OF_METASPACE(F) \
    F(loader, ANY_VALUE) F(loader_used, MOST_BYTES) F(used, MOST_BYTES) F(committed, MOST_BYTES)
#define FIELDS_OF_UNLOADED(F) F(loader, ANY_VALUE)
#define FIELDS_OF_CLASS(F) \
    F(id, ANY_VALUE) F(super, ANY_VALUE) F(component, ANY_VALUE) F(loader, ANY_VALUE) \
    F(instance_size, INT32_MAX) F(access, ANY_VALUE) F(interface_count, ANY_VALUE) F(element, 'Z') \
    F(is_user, true) F(is_hidden, true) F(has_wide_references, true)
#define FIELDS_OF_FIELD(F) F(class_id, ANY_VALUE) F(offset, INT32_MAX) F(access, ANY_VALUE) F(is_weak, true)
#define FIELDS_OF_CLASS_FILE(F) F(class_id, ANY_VALUE)
#define FIELDS_OF_CLASS_STATE(F) F(class_id, ANY_VALUE) F(state, CLASS_FAILED) F(mirror, ANY_VALUE)
#define FIELDS_OF_METHOD(F) F(id, ANY_VALUE) F(class_id, ANY_VALUE) F(index, ANY_VALUE) F(access, ANY_VALUE)
#define FIELDS_OF_VTABLE(F) F(class_id, ANY_VALUE)
#define FIELDS_OF_RESOLVED(F) F(class_id, ANY_VALUE) F(index, ANY_VALUE) F(object, ANY_VALUE)

/* ---- Mixed mode ---- */

#define FIELDS_OF_HEAT(F) F(method, ANY_VALUE) F(calls, ANY_VALUE) F(loops, ANY_VALUE)
#define FIELDS_OF_COMPILED(F) F(id, ANY_VALUE) F(number, ANY_VALUE) F(is_stepped, true)
#define FIELDS_OF_CODE_CACHE(F) \
    F(threshold, INT32_MAX) F(method_count, ANY_VALUE) F(code_size, MOST_BYTES) F(inlines, true) \
    F(does_escape_analysis, true) F(eliminates_allocations, true) F(eliminates_locks, true)

/* ---- The heap ---- */

#define FIELDS_OF_CYCLE(F) \
    F(id, INT32_MAX) F(is_running, true) F(phase, CYCLE_CLEANUP) F(colour, CYCLE_QUEUED) \
    F(lacks_barrier, true) F(lost, ANY_VALUE) F(holder, ANY_VALUE)
#define FIELDS_OF_SHAPE(F) F(space_count, MOST_SPACES) F(region_size, INT32_MAX)
#define FIELDS_OF_REGION(F) \
    F(index, MOST_REGIONS - 1) F(kind, REGION_KIND_COUNT - 1) F(used, MOST_BYTES) F(marked, MOST_BYTES) \
    F(mark_top, MOST_BYTES) F(is_chosen, true) F(is_candidate, true) F(has_remembered_set, true) \
    F(remembered_count, INT32_MAX)
#define FIELDS_OF_SPACE(F) \
    F(space, SPACE_RUNTIME) F(is_from, true) F(capacity, MOST_BYTES) F(max_capacity, MOST_BYTES) \
    F(used, MOST_BYTES)
#define FIELDS_OF_LIMITS(F) \
    F(tenuring_threshold, MAX_AGE + 1) F(desired_survivor_size, MOST_BYTES) \
    F(max_tenuring_threshold, MAX_AGE + 1) F(pretenure_size_threshold, ANY_VALUE) \
    F(direct_memory_limit, ANY_VALUE) F(metaspace_limit, ANY_VALUE) \
    F(used_after_boot[ROLE_EDEN], MOST_BYTES) F(used_after_boot[ROLE_SURVIVOR], MOST_BYTES) \
    F(used_after_boot[ROLE_OLD], MOST_BYTES) F(used_after_boot[ROLE_SEMISPACE], MOST_BYTES) \
    F(used_after_boot[ROLE_WHOLE], MOST_BYTES) \
    F(marking_threshold, MOST_BYTES) F(young_regions, MOST_REGIONS) F(least_old_regions, MOST_REGIONS) \
    F(most_old_regions, MOST_REGIONS) F(live_threshold_percent, 100) F(pause_goal_milliseconds, ANY_VALUE)
#define FIELDS_OF_TLAB(F) F(thread, ANY_VALUE) F(offset, MOST_BYTES) F(size, MOST_BYTES)
#define FIELDS_OF_CARDS(F) F(first, INT32_MAX)
#define FIELDS_OF_NATIVE_BLOCK(F) F(buffer, ANY_VALUE) F(size, MOST_BYTES) F(is_freed, true)
#define FIELDS_OF_POOLED(F) F(count, ANY_VALUE)
#define FIELDS_OF_ALLOCATE(F) \
    F(id, ANY_VALUE) F(class_id, ANY_VALUE) F(space, SPACE_RUNTIME) F(length, ANY_VALUE) \
    F(offset, MOST_BYTES) F(size, MOST_BYTES) F(age, MAX_AGE) F(placement, PLACEMENT_COUNT - 1) \
    F(hash, INT32_MAX) F(site.method, ANY_VALUE) F(site.pc, ANY_VALUE) F(is_inflated, true) \
    F(is_abridged, true) F(reference_count, ANY_VALUE)
#define FIELDS_OF_COUNTED(F) F(id, ANY_VALUE) F(reference_count, ANY_VALUE)
#define FIELDS_OF_INFLATED(F) F(id, ANY_VALUE)
#define FIELDS_OF_SUMMARY(F) F(space, MOST_SPACES - 1) F(count, MOST_BYTES)
#define FIELDS_OF_CENSUS(F) \
    F(class_id, ANY_VALUE) F(site.method, ANY_VALUE) F(site.pc, ANY_VALUE) F(space, MOST_SPACES - 1) \
    F(count, MOST_BYTES) F(bytes, MOST_BYTES) F(step, MOST_STEPS)
#define FIELDS_OF_REVEALED(F) \
    F(object.id, ANY_VALUE) F(object.class_id, ANY_VALUE) F(object.space, MOST_SPACES - 1) F(object.length, ANY_VALUE) \
    F(object.offset, MOST_BYTES) F(object.size, MOST_BYTES) F(object.age, MAX_AGE) \
    F(object.placement, PLACEMENT_COUNT - 1) F(object.hash, INT32_MAX) F(object.site.method, ANY_VALUE) \
    F(object.site.pc, ANY_VALUE) F(object.is_inflated, true) F(object.is_abridged, true) F(offset, MOST_BYTES) \
    F(object.reference_count, ANY_VALUE)
#define FIELDS_OF_HASHED(F) F(id, ANY_VALUE) F(hash, INT32_MAX)
#define FIELDS_OF_WRITE(F) F(id, ANY_VALUE) F(offset, MOST_BYTES)
#define FIELDS_OF_MOVED(F) \
    F(id, ANY_VALUE) F(space, SPACE_RUNTIME) F(offset, MOST_BYTES) F(age, MAX_AGE) \
    F(placement, PLACEMENT_COUNT - 1)
#define FIELDS_OF_FREED(F) F(space, SPACE_RUNTIME)
#define FIELDS_OF_COLLECTED(F) \
    F(first_step, MOST_STEPS) F(next_step, MOST_STEPS) COLLECTION_FIELDS(F) F(has_failed, true) \
    USAGE_FIELDS(F, before, ROLE_EDEN) USAGE_FIELDS(F, before, ROLE_SURVIVOR) USAGE_FIELDS(F, before, ROLE_OLD) \
    USAGE_FIELDS(F, after, ROLE_EDEN) USAGE_FIELDS(F, after, ROLE_SURVIVOR) USAGE_FIELDS(F, after, ROLE_OLD) \
    USAGE_FIELDS(F, before, ROLE_SEMISPACE) USAGE_FIELDS(F, after, ROLE_SEMISPACE) LATER_COLLECTION_FIELDS(F) \
    USAGE_FIELDS(F, before, ROLE_WHOLE) USAGE_FIELDS(F, after, ROLE_WHOLE) \
    F(survivor_regions, MOST_REGIONS) F(old_regions, MOST_REGIONS) F(humongous_regions, MOST_REGIONS)
#define FIELDS_OF_ROOT(F) F(index, ANY_VALUE) F(object, ANY_VALUE) F(loader, ANY_VALUE)

/* ---- Threads ---- */

#define FIELDS_OF_THREAD(F) \
    F(id, ANY_VALUE) F(object, ANY_VALUE) F(state, THREAD_TERMINATED) F(is_daemon, true) F(is_system, true) \
    F(awaited.kind, AWAITS_COLLECTION) F(awaited.object, ANY_VALUE) F(awaited.initializer, ANY_VALUE)
#define FIELDS_OF_TURN(F) F(step, MOST_STEPS) F(thread, ANY_VALUE) F(reason, TURN_YIELDS) F(is_system, true)
#define FIELDS_OF_WAIT(F) F(step, MOST_STEPS) F(thread, ANY_VALUE) F(kind, AWAITS_COLLECTION)
#define FIELDS_OF_MONITOR(F) F(object, ANY_VALUE) F(owner, ANY_VALUE) F(entry_count, ANY_VALUE)
#define FIELDS_OF_FRAME(F) \
    F(thread, ANY_VALUE) F(depth, INT32_MAX) F(method, ANY_VALUE) F(pc, ANY_VALUE) \
    F(local_count, ANY_VALUE) F(operand_count, ANY_VALUE) F(is_stepped, true)
#define FIELDS_OF_STACK(F) F(thread, ANY_VALUE) F(depth, INT32_MAX)
#define FIELDS_OF_HELD(F) F(thread, ANY_VALUE)

/* clang-format on */
