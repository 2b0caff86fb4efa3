/* What must be there for a step to be explained and drawn. */
#include "model/explain/collector.h"
#include "model/heap/regions.h"
#include "model/validation/rules.h"

/* ---- Frames, which are held against the same data flow by which the VM has described them ---- */

/* The states at an instruction; NULL if there is none at that pc, or the code is not sound. */
static const FlowState *flow_at(Validator *validator, const ModelMethod *method, const ClassFile *file,
                                uint16_t pc) {
    const Member *member = &file->methods[method->index];
    FlowState **states = id_list_get(validator->flows, method->id);
    if (!states) {
        g_auto(Error) error = {0};
        size_t used = validator->arena.used;
        states = flow_analyse(file, member, &validator->arena, &error);
        if (!validator_charge(validator, validator->arena.used - used) || !states) return NULL;
        id_list_set(validator->flows, method->id, states);
    }
    return pc < member->code->bytes.size ? states[pc] : NULL;
}

bool pc_fits_file(Validator *validator, const ModelMethod *method, const ClassFile *file, uint16_t pc) {
    bool has_code = file && method->index < file->method_count && file->methods[method->index].code;
    return !has_code || flow_at(validator, method, file, pc);
}

bool frames_fit_file(Validator *validator, const ModelClass *class, const ClassFile *file) {
    for (ThreadId id = 0; id < validator->model->threads->len; id++) {
        const ModelThread *thread = model_thread(validator->model, id);
        for (uint32_t depth = 0; thread && depth < thread->depth; depth++) {
            const ModelFrame *frame = &thread->frames[depth];
            if (frame->method->owner != class || pc_fits_file(validator, frame->method, file, frame->pc))
                continue;
            g_ptr_array_set_size(validator->flows, 0); /* some are of a file that is not to be */
            return false;
        }
    }
    return true;
}

/* Optimised code forgets the locals that it will not read again. */
static bool has_types_of(const ModelFrame *frame, const FlowState *state) {
    if (frame->operand_count != state->depth) return false;
    for (uint32_t slot = 0; slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        SlotType type = model_slot_type(frame, slot);
        bool is_dead = frame->method->compiled && slot < frame->local_count && type == SLOT_UNSET;
        if (type != state->slots[slot].type && !is_dead) return false;
    }
    return true;
}

/* The frame's slots have the types that its next instruction is to find. */
static bool frame_can_run(Validator *validator, const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    if (!code || model_frame_is_native(frame) || frame->local_count != code->max_locals) return false;
    const FlowState *state = flow_at(validator, frame->method, frame->method->owner->file, frame->pc);
    while (state && !has_types_of(frame, state)) state = state->alternative;
    return state != NULL;
}

/* ---- The program's steps ---- */

static bool has_class_file(const ModelClass *class) {
    return class && class->file;
}

static bool class_stage_is_sound(const Model *model, const ModelFrame *top, const Event *event) {
    const ClassStageEvent *stage = &event->class_stage;
    return tail_is_text(event->tail) && model_loader(model, stage->loader) &&
           (stage->stage <= STAGE_LOAD || has_class_file(model_class(model, stage->class_id))) &&
           (stage->stage != STAGE_RESOLVE || (top && has_class_file(top->method->owner)));
}

static bool unwind_is_sound(const Model *model, const ModelFrame *top, const UnwindEvent *event) {
    const Code *code = model_method_code(top->method);
    return model_object(model, event->exception) && event->handler >= -1 &&
           event->handler < (code ? (int32_t)code->handler_count : 0);
}

static bool compile_is_sound(const Model *model, const CompileEvent *event) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, event->method);
    return model->compiler.is_on && method && method->compiled && method_is_still_loaded(model, method) &&
           model_method_code(model_original(method));
}

static bool stands_at_guard(Validator *validator, const ModelFrame *top) {
    return top->method->compiled && top->is_stepped && frame_can_run(validator, top) &&
           model_frame_instruction(top).opcode == OP_checkcast;
}

static bool program_step_is_sound(Validator *validator, const ModelFrame *top, const Event *event) {
    const Model *model = validator->model;
    switch (event->type) {
    case EVENT_INSTRUCTION: return top && top->is_stepped && frame_can_run(validator, top);
    case EVENT_CALL: return top != NULL;
    case EVENT_READ: return top && memory_event_is_sound(validator, event);
    case EVENT_COMPILE: return top && compile_is_sound(model, &event->compile);
    case EVENT_DEOPTIMISE: return top && stands_at_guard(validator, top);
    case EVENT_CLASS_STAGE: return class_stage_is_sound(model, top, event);
    case EVENT_UNWIND: return top && unwind_is_sound(model, top, &event->unwind);
    case EVENT_GC_BEGIN:
        return collector_texts(model)->kinds[event->gc_begin.collection.kind].caption &&
               event->gc_begin.collection.number >= model->timeline.collection_count;
    default: return false;
    }
}

/* ---- The collector's ---- */

static bool is_collected(const Model *model, ObjectId id) {
    return !object_id_is_runtime(id) && model_object(model, id);
}

static bool is_referrer(const Model *model, ObjectId id) {
    return id == 0 || model_object(model, id) || model->heap.is_summarised;
}

static bool can_move(const Model *model, ObjectId id, SpaceId to, uint64_t offset) {
    return is_collected(model, id) && !model_object(model, id)->has_moved &&
           offset + model_object(model, id)->size <= model->heap.spaces[to].max_capacity;
}

static bool is_planned(const Model *model, GcPhase phase) {
    if (!model->collecting.is_active) return model->heap.cycle.is_running && phase <= GC_PHASE_MARK;
    return phase == GC_PHASE_REFERENCES || model->collecting.collection.phases & 1U << phase;
}

static bool collector_step_is_sound(const Model *model, const Event *event) {
    CollectionKind kind = model->collecting.collection.kind;
    switch (event->type) {
    case EVENT_GC_PHASE: return is_planned(model, event->gc_phase.phase);
    case EVENT_GC_CARDS:
        return is_planned(model, GC_PHASE_CARDS) && event->gc_cards.count > 0 &&
               event->gc_cards.first + event->gc_cards.count <= model->heap.cards->len;
    case EVENT_GC_MOVE:
        return can_move(model, event->gc_move.object, event->gc_move.to, event->gc_move.offset) &&
               is_referrer(model, event->gc_move.referrer);
    case EVENT_GC_MARK:
        return is_planned(model, GC_PHASE_MARK) && is_collected(model, event->gc_mark.object) &&
               is_referrer(model, event->gc_mark.referrer);
    case EVENT_GC_FORWARD:
        return is_planned(model, GC_PHASE_ADDRESSES) &&
               can_move(model, event->gc_forward.object, event->gc_forward.to, event->gc_forward.offset);
    case EVENT_GC_ADJUST:
        return is_planned(model, GC_PHASE_ADJUST) &&
               (!event->gc_adjust.object || is_collected(model, event->gc_adjust.object));
    case EVENT_GC_SWEEP:
        return is_planned(model, GC_PHASE_SWEEP) && collector_texts(model)->has_free_list &&
               event->gc_sweep.offset >= model->collecting.swept_to;
    case EVENT_GC_RELEASE:
        return !model->collecting.is_active && collector_texts(model)->counts_references &&
               is_collected(model, event->gc_release.object);
    case EVENT_GC_REFERENCE:
        return model_object(model, event->gc_reference.reference) &&
               model_object(model, event->gc_reference.referent);
    case EVENT_GC_UNLOAD: return !kind_is_young(kind) && model_loader(model, event->gc_unload.loader);
    case EVENT_GC_REGION: return model_region(&model->heap, event->gc_region.region) != NULL;
    case EVENT_GC_SUMMARISED: return model->heap.is_summarised;
    case EVENT_GC_FINISH: return true;
    default: return false;
    }
}

bool step_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    const ModelThread *thread = model_thread(model, event->step.thread);
    if (!thread || !model->heap.shape.space_count) return false;
    return model->collecting.is_active || event_is_unpaused(event->type)
               ? collector_step_is_sound(model, event)
               : program_step_is_sound(validator, model_top_frame(thread), event);
}

/* ---- Threads ---- */

static bool has_whole_values(const uint8_t *types, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (slot_type_is_wide(types[i]) && (i + 1 == count || types[i + 1] != SLOT_UNSET)) return false;
    }
    return true;
}

/* The model keeps the room of a frame that has been popped. */
static size_t growth_by(const ModelThread *thread, uint32_t depth, size_t size) {
    size_t room = depth < thread->frame_capacity ? thread->frames[depth].slot_capacity : 0;
    return size - MIN(size, room) + (depth == thread->frame_capacity ? (depth + 1) * sizeof(ModelFrame) : 0);
}

static bool frame_is_sound(Validator *validator, const FrameEvent *frame, Bytes slots) {
    const Model *model = validator->model;
    const ModelThread *thread = model_thread(model, frame->thread);
    const ModelMethod *method = id_list_get(model->metaspace.methods, frame->method);
    if (!thread || frame->depth > thread->depth || !method || !method_is_still_loaded(model, method))
        return false;
    const uint8_t *types = slots.data + (frame->local_count + frame->operand_count) * sizeof(uint64_t);
    return has_whole_values(types, frame->local_count) &&
           has_whole_values(types + frame->local_count, frame->operand_count) &&
           (!frame->is_stepped || method->owner->file) &&
           pc_fits_file(validator, method, method->owner->file, frame->pc) &&
           validator_charge(validator, growth_by(thread, frame->depth, slots.size));
}

static bool thread_is_sound(Validator *validator, const ThreadEvent *event, Bytes name) {
    const ModelThread *known = model_thread(validator->model, event->id);
    size_t paid = known ? sizeof *known + strlen(known->name) + 1 : 0, size = sizeof *known + name.size;
    return tail_is_text(name) && validator_make_room(validator, validator->model->threads, event->id) &&
           validator_charge(validator, size - MIN(size, paid));
}

static bool held_is_sound(Validator *validator, const ModelThread *thread, size_t size) {
    if (!thread || size % sizeof(ObjectId)) return false;
    size_t paid = thread->held->len * sizeof(ObjectId);
    return size <= MAX(paid, KB) || validator_charge(validator, size - paid);
}

bool thread_event_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    const ModelThread *thread;
    switch (event->type) {
    case EVENT_FRAME: return frame_is_sound(validator, &event->frame, event->tail);
    case EVENT_THREAD: return thread_is_sound(validator, &event->thread, event->tail);
    case EVENT_HELD:
        return held_is_sound(validator, model_thread(model, event->held.thread), event->tail.size);
    case EVENT_STACK:
        thread = model_thread(model, event->stack.thread);
        return thread && event->stack.depth <= thread->depth;
    case EVENT_MONITOR: return !event->monitor.owner || model_object(model, event->monitor.object);
    default: return false;
    }
}
