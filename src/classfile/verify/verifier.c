#include "classfile/verify/verifier.h"

#include "classfile/reader.h"
#include "classfile/verify/types.h"

static void report_moment(const Verifier *verifier, bool is_after, bool is_declared) {
    const Hierarchy *hierarchy = verifier->hierarchy;
    if (hierarchy->watch)
        hierarchy->watch(hierarchy->context, &(VerifierMoment){verifier, verifier->pc, verifier->now->depth,
                                                               is_after, is_declared, verifier->has_failed});
}

/* ---- By type checking ---- */

/* Verifying by type checking (JVMS 4.10.1). The compiler has written down the types at each place where paths
 * meet, so one pass from top to bottom is enough to check them. */

/* The first byte of a frame says how it differs from the one before. */
enum {
    SAME_ONE_OPERAND = 64,
    RESERVED = 128,
    SAME_ONE_OPERAND_EXTENDED = 247,
    SAME_EXTENDED = 251,
    FULL = 255
};

typedef struct {
    Verifier *verifier;
    Reader in;
    bool *starts;    /* by pc: whether an instruction starts there */
    State **frames;  /* by pc */
    State *frame;    /* the one being read */
    State *checked;  /* the latest that has been checked against the handlers */
    uint32_t locals; /* how many of its local slots are in use */
} StackMap;

static Type read_type(StackMap *map) {
    Verifier *verifier = map->verifier;
    Type type = {.kind = read_u1(&map->in)};
    bool is_sound = type.kind <= TYPE_UNINITIALIZED;
    if (type.kind == TYPE_OBJECT) {
        type.name = classfile_text(verifier->file, read_u2(&map->in), CONSTANT_CLASS);
        is_sound = type.name;
    } else if (type.kind == TYPE_UNINITIALIZED) {
        type.pc = read_u2(&map->in);
        is_sound = type.pc < verifier->code->bytes.size && map->starts[type.pc] &&
                   verifier->code->bytes.data[type.pc] == OP_new;
    }
    return verifier_require(verifier, is_sound, "StackMapTable error: bad type") ? type : (Type){0};
}

/* Adds `count` types to the `used` of `room` slots, and gives how many are used then. */
static uint32_t read_types(StackMap *map, uint32_t count, Type *slots, uint32_t used, uint32_t room) {
    for (; count > 0 && !map->verifier->has_failed; count--) {
        Type type = read_type(map);
        if (!verifier_require(map->verifier, used + 1 + type_is_wide(type) <= room,
                              "StackMapTable error: a frame is too big"))
            break;
        slots[used++] = type;
        if (type_is_wide(type)) slots[used++] = (Type){0};
    }
    return used;
}

static void drop_locals(StackMap *map, uint32_t count) {
    Type *slots = map->frame->slots;
    for (; count > 0 && verifier_require(map->verifier, map->locals > 0, "StackMapTable error: bad chop");
         count--) {
        if (map->locals > 1 && type_is_wide(slots[map->locals - 2])) map->locals--;
        slots[--map->locals] = (Type){0};
    }
}

/* Gives its distance from the frame before. */
static uint32_t read_frame(StackMap *map) {
    const Code *code = map->verifier->code;
    State *frame = map->frame;
    uint32_t kind = read_u1(&map->in), operand_count = (kind >= SAME_ONE_OPERAND && kind < RESERVED) ||
                                                       kind == SAME_ONE_OPERAND_EXTENDED;
    verifier_require(map->verifier, kind < RESERVED || kind >= SAME_ONE_OPERAND_EXTENDED,
                     "StackMapTable error: reserved frame type");
    uint32_t distance = kind < RESERVED ? kind % SAME_ONE_OPERAND : read_u2(&map->in);
    if (kind == FULL) {
        memset(frame->slots, 0, map->locals * sizeof(Type));
        map->locals = read_types(map, read_u2(&map->in), frame->slots, 0, code->max_locals);
        operand_count = read_u2(&map->in);
    } else if (kind > SAME_EXTENDED) {
        map->locals = read_types(map, kind - SAME_EXTENDED, frame->slots, map->locals, code->max_locals);
    } else if (kind > SAME_ONE_OPERAND_EXTENDED) {
        drop_locals(map, SAME_EXTENDED - kind);
    }
    frame->depth =
        (uint16_t)read_types(map, operand_count, frame->slots + code->max_locals, 0, code->max_stack);
    frame->awaits_constructor = false;
    for (uint32_t i = 0; i < map->locals; i++)
        frame->awaits_constructor |= frame->slots[i].kind == TYPE_UNINITIALIZED_THIS;
    return distance;
}

static void read_frames(StackMap *map) {
    Verifier *verifier = map->verifier;
    if (!map->in.rest.data) return;
    int64_t pc = -1;
    for (uint16_t count = read_u2(&map->in); count > 0 && !verifier->has_failed; count--) {
        pc += read_frame(map) + 1;
        if (verifier_require(verifier, (size_t)pc < verifier->code->bytes.size && map->starts[pc],
                             "StackMapTable error: bad offset"))
            map->frames[pc] = state_copy(verifier, map->frame);
    }
    verifier_require(verifier, !map->in.is_overrun && map->in.rest.size == 0,
                     "StackMapTable error: wrong attribute size");
}

static void check_arrival(StackMap *map, int64_t pc) {
    Verifier *verifier = map->verifier;
    const State *now = verifier->now,
                *frame = pc >= 0 && (size_t)pc < verifier->code->bytes.size ? map->frames[pc] : NULL;
    verifier_require(verifier, frame, "Expecting a stackmap frame at branch target %d", (int)pc);
    if (!frame || !verifier_require(verifier,
                                    now->depth == frame->depth &&
                                        (frame->awaits_constructor || !now->awaits_constructor),
                                    "Inconsistent stackmap frames at branch target %d", (int)pc))
        return;
    uint32_t count = (uint32_t)verifier->code->max_locals + now->depth;
    verifier_spend(verifier, count);
    for (uint32_t i = 0; i < count && !verifier->has_failed; i++) {
        if (frame->slots[i].kind == TYPE_TOP || type_is_assignable(verifier, now->slots[i], frame->slots[i]))
            continue;
        verifier_require(
            verifier, false, "Inconsistent stackmap frames at branch target %d: slot %u holds %s, not %s",
            (int)pc, i, type_text(verifier, now->slots[i]), type_text(verifier, frame->slots[i]));
    }
}

/* Most instructions change no local, and then only a handler whose range begins here sees anything new. */
static void check_handlers(StackMap *map) {
    Verifier *verifier = map->verifier;
    const Code *code = verifier->code;
    if (code->handler_count == 0) return;
    State *state = verifier->now;
    bool has_changed = state->awaits_constructor != map->checked->awaits_constructor ||
                       memcmp(state->slots, map->checked->slots, code->max_locals * sizeof(Type)) != 0;
    if (has_changed) memcpy(map->checked, state, verifier->state_size);
    verifier->now = map->frame;
    verifier_spend(verifier, code->handler_count);
    for (uint32_t i = 0; i < code->handler_count && !verifier->has_failed; i++) {
        const ExceptionHandler *handler = &code->handlers[i];
        if (has_changed ? !handler_covers(handler, verifier->pc) : handler->start_pc != verifier->pc)
            continue;
        verify_enter_handler(verifier, state, handler);
        check_arrival(map, handler->handler_pc);
    }
    verifier->now = state;
}

static StackMap read_stack_map(Verifier *verifier) {
    const Code *code = verifier->code;
    StackMap map = {verifier,
                    {.rest = classfile_attribute(verifier->file, code->attributes, "StackMapTable")},
                    ARENA_NEW(verifier->arena, bool, code->bytes.size),
                    ARENA_NEW(verifier->arena, State *, code->bytes.size),
                    arena_copy(verifier->arena, verifier->now, verifier->state_size),
                    arena_alloc(verifier->arena, verifier->state_size),
                    (uint32_t)descriptor_parameter_slots(verifier->method->descriptor) +
                        !(verifier->method->access & ACC_STATIC)};
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_at(code, pc).length) map.starts[pc] = true;
    read_frames(&map);
    return map;
}

/* Both ways of verifying start from the method's first state in `now`. */
static void verify_by_stack_map(Verifier *verifier) {
    const Code *code = verifier->code;
    StackMap map = read_stack_map(verifier);
    bool falls_in = true;
    for (uint32_t pc = 0; pc < code->bytes.size && !verifier->has_failed;) {
        Bytecode instruction = bytecode_at(code, pc);
        verifier->pc = pc;
        if (map.frames[pc] && falls_in) check_arrival(&map, pc);
        if (map.frames[pc]) memcpy(verifier->now, map.frames[pc], verifier->state_size);
        report_moment(verifier, false, map.frames[pc]);
        verifier_require(verifier, map.frames[pc] || falls_in, "Expecting a stack map frame");
        verifier_require(verifier, instruction.general != OP_jsr && instruction.general != OP_ret,
                         "Bad instruction: jsr and ret are only for old class files");
        check_handlers(&map);
        verify_instruction(verifier, &instruction);
        for (uint32_t i = 0; i < bytecode_target_count(&instruction); i++)
            check_arrival(&map, bytecode_target(&instruction, i));
        report_moment(verifier, true, map.frames[pc]);
        falls_in = bytecode_falls_through(&instruction);
        pc += instruction.length;
    }
    verifier_require(verifier, !falls_in, "Control flow falls through code end");
}

/* ---- By type inference ---- */

/* Verifying by type inference (JVMS 4.10.2), for old class files. It is the data flow of flow.c again, with
 * types in place of kinds of slot. That has checked the shape of every path already. */

typedef struct {
    Verifier *verifier;
    State **states; /* by pc */
    State *queue;
} Inference;

static uint32_t slot_count(const Verifier *verifier, const State *state) {
    return (uint32_t)verifier->code->max_locals + state->depth;
}

static bool has_same_return_addresses(const Verifier *verifier, const State *state) {
    for (uint32_t i = 0; i < MIN(slot_count(verifier, state), slot_count(verifier, verifier->now)); i++) {
        Type a = state->slots[i], b = verifier->now->slots[i];
        if ((a.kind == TYPE_RETURN_ADDRESS || b.kind == TYPE_RETURN_ADDRESS) && !type_equals(a, b))
            return false;
    }
    return true;
}

static bool merge(Verifier *verifier, State *into) {
    bool has_changed = verifier->now->awaits_constructor && !into->awaits_constructor;
    into->awaits_constructor |= has_changed;
    for (uint32_t i = 0; i < slot_count(verifier, into); i++) {
        Type merged = type_merge(verifier, into->slots[i], verifier->now->slots[i]);
        has_changed |= !type_equals(merged, into->slots[i]);
        into->slots[i] = merged;
    }
    return has_changed;
}

/* The states themselves are the links, because asking the hierarchy can end with the VM stopped for good. */
static void enqueue(Inference *inference, State *state) {
    state->is_queued = true;
    state->next_queued = inference->queue;
    inference->queue = state;
}

static void flow_to(Inference *inference, uint32_t pc) {
    Verifier *verifier = inference->verifier;
    if (!verifier_spend(verifier, slot_count(verifier, verifier->now)) || verifier->has_failed) return;
    State *state = inference->states[pc];
    while (state && !has_same_return_addresses(verifier, state)) state = state->alternative;
    if (state) {
        if (merge(verifier, state) && !state->is_queued) enqueue(inference, state);
    } else if ((state = state_copy(verifier, verifier->now))) {
        state->pc = (uint16_t)pc;
        state->alternative = inference->states[pc];
        enqueue(inference, inference->states[pc] = state);
    }
}

static void step(Inference *inference) {
    State *state = inference->queue;
    Verifier *verifier = inference->verifier;
    const Code *code = verifier->code;
    Bytecode instruction = bytecode_at(code, state->pc);
    verifier->pc = state->pc;
    state->is_queued = false;
    inference->queue = state->next_queued;
    verifier_spend(verifier, code->handler_count);
    for (uint32_t i = 0; i < code->handler_count && !verifier->has_failed; i++) {
        if (!handler_covers(&code->handlers[i], state->pc)) continue;
        verify_enter_handler(verifier, state, &code->handlers[i]);
        flow_to(inference, code->handlers[i].handler_pc);
    }
    memcpy(verifier->now, state, verifier->state_size);
    report_moment(verifier, false, false);
    verify_instruction(verifier, &instruction);
    report_moment(verifier, true, false);
    for (uint32_t i = 0; i < bytecode_target_count(&instruction); i++)
        flow_to(inference, (uint32_t)bytecode_target(&instruction, i));
    if (instruction.general == OP_ret && !verifier->has_failed)
        flow_to(inference, verifier->now->slots[instruction.index].pc);
    if (bytecode_falls_through(&instruction)) flow_to(inference, instruction.pc + instruction.length);
}

static void verify_by_inference(Verifier *verifier) {
    Inference inference = {verifier,
                           .states = ARENA_NEW(verifier->arena, State *, verifier->code->bytes.size)};
    flow_to(&inference, 0);
    while (inference.queue && !verifier->has_failed) step(&inference);
}

/* ---- A class ---- */

static void enter_method(Verifier *verifier) {
    State *now = verifier->now = arena_alloc(verifier->arena, verifier->state_size);
    Type *slot = now->slots;
    now->awaits_constructor = g_str_equal(verifier->method->name, "<init>") && verifier->file->super_name &&
                              !verifier->hierarchy->is_of_inlined_code;
    if (!(verifier->method->access & ACC_STATIC))
        *slot++ = now->awaits_constructor ? (Type){.kind = TYPE_UNINITIALIZED_THIS}
                                          : type_named(verifier->file->name);
    for (const char *type = verifier->method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        *slot = type_of_descriptor(verifier, type);
        slot += descriptor_slots(*type);
    }
}

static void check_catch_types(Verifier *verifier) {
    for (uint32_t i = 0; i < verifier->code->handler_count && !verifier->has_failed; i++) {
        const ExceptionHandler *handler = &verifier->code->handlers[i];
        if (!handler->catch_type) continue;
        const char *name = verifier->file->constants[handler->catch_type].text;
        verifier->pc = handler->handler_pc;
        verifier_require(verifier,
                         type_is_assignable(verifier, type_named(name), type_named("java/lang/Throwable")),
                         "Catch type %s is not a subclass of Throwable", name);
    }
}

static Verifier attempt(Verifier verifier, void (*way)(Verifier *verifier)) {
    enter_method(&verifier);
    check_catch_types(&verifier);
    if (!verifier.has_failed) way(&verifier);
    return verifier;
}

static Verifier verifier_for(const ClassFile *file, const Member *method, Hierarchy *hierarchy,
                             Arena *arena) {
    const Code *code = method->code;
    return (Verifier){
        file,  method,
        code,  hierarchy,
        arena, .state_size = sizeof(State) + ((size_t)code->max_locals + code->max_stack) * sizeof(Type)};
}

bool verify_method(const ClassFile *file, const Member *method, Hierarchy *hierarchy, Arena *arena,
                   Error *error) {
    Verifier fresh = verifier_for(file, method, hierarchy, arena);
    bool has_stack_map = file->major_version >= FIRST_WITH_STACK_MAPS && !hierarchy->is_of_inlined_code;
    Verifier done = attempt(fresh, has_stack_map ? verify_by_stack_map : verify_by_inference);
    if (done.fault && has_stack_map && file->major_version == FIRST_WITH_STACK_MAPS)
        done = attempt(fresh, verify_by_inference);
    if (done.fault) classfile_report(error, file, method, done.pc, done.fault);
    return !done.has_failed;
}

static bool append_type(GString *descriptor, Type type) {
    if (type.kind <= TYPE_LONG) g_string_append_c(descriptor, "IIFDJ"[type.kind]);
    if (type.kind == TYPE_OBJECT)
        g_string_append_printf(descriptor, *type.name == '[' ? "%s" : "L%s;", type.name);
    return type.kind <= TYPE_LONG || type.kind == TYPE_OBJECT;
}

const char *stack_map_descriptor(const ClassFile *file, const Member *method, uint32_t pc, Arena *arena) {
    if (file->major_version < FIRST_WITH_STACK_MAPS) return NULL;
    Verifier verifier = verifier_for(file, method, &(Hierarchy){0}, arena);
    enter_method(&verifier);
    const State *frame = read_stack_map(&verifier).frames[pc];
    if (!frame || verifier.has_failed) return NULL;
    uint32_t count = method->code->max_locals;
    while (count > 0 && frame->slots[count - 1].kind == TYPE_TOP) count--;
    g_autoptr(GString) descriptor = g_string_new("(");
    for (uint32_t slot = 0; slot < count; slot += 1 + type_is_wide(frame->slots[slot]))
        if (!append_type(descriptor, frame->slots[slot])) return NULL;
    g_string_append_printf(descriptor, ")%s", descriptor_result(method->descriptor));
    return descriptor_is_method(descriptor->str) && descriptor->len <= UINT16_MAX
               ? arena_strdup(arena, descriptor->str)
               : NULL;
}
