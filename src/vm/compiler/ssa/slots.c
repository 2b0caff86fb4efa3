/* The frame as the builder sees it, and the ways back to the interpreter. */
#include "vm/compiler/ssa/builder.h"

uint32_t slot_count(const Builder *builder) {
    return builder->method->local_count + builder->ip->depth;
}

SlotType slot_type(const Builder *builder, uint32_t slot) {
    return builder->method->decoded.flow[builder->ip->pc]->slots[slot].type;
}

SlotType result_type(const Builder *builder) {
    return builder->method->decoded.flow[builder->ip[1].pc]
        ->slots[place_index(builder->method, builder->ip->to)]
        .type;
}

int32_t frame_offset(const Builder *builder, SlotOffset place) {
    return place - local_place(builder->method, 0);
}

Node *read_slot(Builder *builder, SlotOffset place) {
    uint32_t index = place_index(builder->method, place);
    SlotValue *slot = &builder->path->slots[index];
    if (slot->value) return slot->value;
    SlotType type = slot_type(builder, index);
    slot->value = graph_add(builder->graph, (Node){{builder->graph->frame},
                                                   frame_offset(builder, place),
                                                   .op = IR_LOAD,
                                                   .type = type,
                                                   .access = slot_type_is_wide(type) ? 'J' : 'I',
                                                   .note = NOTE_RELOAD});
    return slot->value;
}

void write_slot(Builder *builder, SlotOffset place, Node *value) {
    SlotValue *slot = &builder->path->slots[place_index(builder->method, place)];
    *slot = (SlotValue){.value = value, .is_dirty = value != NULL};
}

void store_in_frame(Builder *builder, SlotOffset place, Node *value) {
    graph_add(builder->graph, (Node){{builder->graph->frame, NULL, value},
                                     frame_offset(builder, place),
                                     .op = IR_STORE,
                                     .access = 'J',
                                     .note = NOTE_SAVE});
}

void save_slot(Builder *builder, uint32_t index) {
    SlotValue *slot = &builder->path->slots[index];
    if (!slot->is_dirty || slot_type(builder, index) == SLOT_UNSET) return;
    store_in_frame(builder, slot_place(builder->method, index), slot->value);
    slot->is_dirty = false;
    builder->snapshot = NULL;
}

void save_all_slots(Builder *builder) {
    for (uint32_t i = 0; i < slot_count(builder); i++) save_slot(builder, i);
}

/* ---- Stopping ---- */

static Snapshot *snapshot_of(const Builder *builder, bool has_clean) {
    const SlotValue *slots = builder->path->slots;
    SlotValue values[slot_count(builder) + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < slot_count(builder); i++)
        if ((has_clean ? slots[i].value != NULL : slots[i].is_dirty) && slot_type(builder, i) != SLOT_UNSET)
            values[count++] = (SlotValue){slots[i].value, slots[i].is_dirty, (uint16_t)i};
    Snapshot *snapshot = arena_alloc(&builder->graph->arena, sizeof *snapshot + count * sizeof *values);
    *snapshot = (Snapshot){.ip = builder->ip, .debt = builder->path->debt, .count = count};
    memcpy(snapshot->values, values, count * sizeof *values);
    return snapshot;
}

Snapshot *take_snapshot(Builder *builder) {
    if (builder->snapshot) return builder->snapshot;
    builder->snapshot = snapshot_of(builder, false);
    builder->snapshot->next = builder->graph->snapshots;
    return builder->graph->snapshots = builder->snapshot;
}

/* Of an instruction that is built twice, the mark in the loop stays. */
void mark_places(Builder *builder) {
    builder->graph->marks[builder_index(builder, builder->ip)] =
        graph_add(builder->graph, (Node){.op = IR_MARK, .snapshot = snapshot_of(builder, true)});
}

void require_that(Builder *builder, Test test, MachineNote note) {
    if (graph_knows(builder->graph, test)) return;
    graph_add(builder->graph, (Node){{test.a, test.b},
                                     .op = IR_CHECK,
                                     .condition = condition_negated(test.condition),
                                     .snapshot = take_snapshot(builder),
                                     .note = note});
    graph_learn(builder->graph, test);
}

void require_nonzero(Builder *builder, Node *value, MachineNote note) {
    require_that(builder, is_not_zero(builder->graph, value), note);
}

void safepoint_poll(Builder *builder, int32_t ahead) {
    Path *path = builder->path;
    if (!path->unchecked && !path->debt && !ahead) return;
    int32_t due = path->debt + ahead * builder->price;
    path->debt -= due;
    path->unchecked = 0;
    builder->snapshot = NULL;
    graph_add(builder->graph,
              (Node){.value = due, .op = IR_PAY, .snapshot = take_snapshot(builder), .note = NOTE_POLL});
}
