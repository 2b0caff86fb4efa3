/* The instructions that work on the heap, in line what heap/access.h and heap/allocate.h do for the
 * interpreter.
 *
 * Nothing moves while machine code runs, so it may keep the address of an object as well as its reference. */
#include "vm/compiler/ssa/builder.h"
#include "vm/gc/collector.h"
#include "vm/heap/allocate.h"
#include "vm/interpreter/link.h"

enum { LARGEST_CLEARED_IN_LINE = 128 };

#define IN_VM(member) offsetof(Vm, member)

/* ---- Loads and stores ---- */

static Node access_at(Node *base, Node *index, size_t scale, int64_t offset, char type) {
    if (index && node_is_constant(index) && (uint64_t)index->value < MB)
        return access_at(base, NULL, 0, offset + index->value * (int64_t)scale, type);
    return (Node){{base, index},  offset,
                  .op = IR_LOAD,  .type = descriptor_slot_type(type),
                  .access = type, .scale = (uint8_t)scale};
}

static Node field_at(const Builder *builder, Node *object, size_t offset, char type) {
    return access_at(builder->graph->heap, object, WORD_SIZE, (int64_t)offset, type);
}

static MemoryPart part_of_field(size_t offset) {
    return MEMORY_FIELDS + offset / sizeof(Ref) % (MEMORY_ELEMENTS - MEMORY_FIELDS);
}

static MemoryPart part_of_elements(char type) {
    return type == 'L' ? MEMORY_REFERENCE_ELEMENTS
                       : MEMORY_ELEMENTS + __builtin_ctz((uint32_t)access_size(type));
}

void forget_memory(Builder *builder, uint32_t parts) {
    for (; parts; parts &= parts - 1) builder->path->epochs[__builtin_ctz(parts)] = ++builder->epoch_count;
}

Node *load_from(Builder *builder, Node access, MemoryPart part) {
    access.epoch = builder->path->epochs[part];
    return graph_share(builder->graph, access);
}

/* Into memory that no load can have read. */
static void store_fresh(Builder *builder, Node access, Node *value) {
    access.op = IR_STORE;
    access.type = SLOT_UNSET;
    access.inputs[2] = value;
    graph_add(builder->graph, access);
}

/* The next load from there gives the value. */
static void store(Builder *builder, Node access, MemoryPart part, Node *value) {
    store_fresh(builder, access, value);
    forget_memory(builder, 1U << part);
    access.epoch = builder->path->epochs[part];
    if (access_size(access.access) < sizeof(int32_t)) return;
    graph_foretell(builder->graph, access, value);
    builder->last_stores[part] = access;
}

Node *load_fixed(Builder *builder, Node *base, size_t offset, char type) {
    return load_from(builder, access_at(base, NULL, 0, (int64_t)offset, type), MEMORY_FIXED);
}

Node *load_field(Builder *builder, Node *object, size_t offset, char type) {
    return load_from(builder, field_at(builder, object, offset, type), part_of_field(offset));
}

Node *object_start(Builder *builder, Node *object) {
    return graph_share(
        builder->graph,
        (Node){{builder->graph->heap, object}, .op = IR_ADDRESS, .type = SLOT_LONG, .scale = WORD_SIZE});
}

/* Where null points there are only zeros, so these two need no null check. */
Node *class_id_of(Builder *builder, Node *object) {
    return load_from(builder, field_at(builder, object, offsetof(Object, class_id), 'I'), MEMORY_FIXED);
}

static Node *length_of(Builder *builder, Node *array) {
    Graph *graph = builder->graph;
    Node *length = load_from(builder, field_at(builder, array, offsetof(Object, length), 'I'), MEMORY_FIXED);
    Test is_natural = is_not_negative(graph, length);
    if (!graph_knows(graph, is_natural)) graph_learn(graph, is_natural);
    return length;
}

static void learn_not_null(Graph *graph, Node *object) {
    Test test = is_not_zero(graph, object);
    if (!graph_knows(graph, test)) graph_learn(graph, test);
}

static void learn_class(Builder *builder, Node *object, const Class *class) {
    learn_not_null(builder->graph, object);
    graph_foretell(builder->graph, field_at(builder, object, offsetof(Object, class_id), 'I'),
                   graph_int(builder->graph, (int32_t) class->id));
}

/* ---- Asking the VM ---- */

Node *pointer_to(Builder *builder, const void *address, const Class *class, const char *name) {
    Graph *graph = builder->graph;
    if (graph->is_listed && class) {
        g_autoptr(GString) text = g_string_new(NULL);
        descriptor_append_class(text, class->file ? class->file->name : class->name, false);
        name = arena_strdup(&graph->arena, g_string_append(g_string_append_c(text, '.'), name)->str);
    }
    return graph_symbol(graph, SLOT_LONG, (intptr_t)address, name);
}

void pass_to_helper(Builder *builder, int index, Node *value) {
    store_fresh(builder,
                access_at(builder->graph->vm, NULL, 0,
                          (int64_t)(IN_VM(compiler.machine.arguments) + (size_t)index * sizeof(Slot)), 'J'),
                value);
}

Node *call_helper(Builder *builder, Helper *helper, const char *name, SlotType type) {
    return graph_add(builder->graph,
                     (Node){{pointer_to(builder, helper, NULL, name)}, .op = IR_HELPER, .type = type});
}

Node *look_up(Builder *builder, Node *key, QuestionKind kind, Node *about) {
    Graph *graph = builder->graph;
    Node *question = graph_binary_with(graph, IR_ADD,
                                       graph_binary_with(graph, IR_SHIFT_LEFT, about, QUESTION_SHIFT), kind);
    bool is_yes_or_no = kind == ASK_INSTANCE || kind == ASK_CAST || kind == ASK_STORE;
    return graph_share(
        graph, (Node){{key, question}, .op = IR_LOOK_UP, .type = is_yes_or_no ? SLOT_INT : SLOT_LONG});
}

/* ---- The barriers ---- */

static void before_reference_store(Builder *builder, Node *object, Node *offset) {
    graph_add(builder->graph, (Node){{object, offset}, .op = IR_BARRIER, .note = NOTE_MARKING_BARRIER});
}

static bool marks_concurrently(const Builder *builder) {
    return builder->vm->heap.collector->is_marked;
}

/* `word` counts from the base of the heap, as a reference does. */
static void dirty_card(Builder *builder, Node *word) {
    Graph *graph = builder->graph;
    Node *card =
        graph_binary_with(graph, IR_SHIFT_RIGHT_UNSIGNED, word, __builtin_ctz(CARD_SIZE / WORD_SIZE));
    Node *table = graph_add(graph, access_at(graph->vm, NULL, 0, IN_VM(heap.cards.is_dirty), 'J'));
    store_fresh(builder, access_at(table, card, 1, 0, 'B'), graph_int(graph, true));
}

/* ---- Fields ---- */

static char letter_of(SlotType type) {
    return type == SLOT_REF      ? 'L'
           : type == SLOT_LONG   ? 'J'
           : type == SLOT_FLOAT  ? 'F'
           : type == SLOT_DOUBLE ? 'D'
                                 : 'I';
}

/* The operations are in the order of instruction.h. */
static char type_to_get(const Builder *builder, int kind) {
    return kind < DO_GET_WORD - DO_GET_BYTE ? "BCS"[kind] : letter_of(result_type(builder));
}

static void put_field(Builder *builder, Node *object, int kind, Node *value) {
    Graph *graph = builder->graph;
    size_t offset = (size_t)builder->ip->operand;
    char type = kind < DO_PUT_WORD - DO_PUT_BOOLEAN ? "ZBS"[kind] : letter_of(value->type);
    if (type == 'L' && marks_concurrently(builder))
        before_reference_store(builder, object, graph_long(graph, (int64_t)offset));
    store(builder, field_at(builder, object, offset, type), part_of_field(offset),
          type == 'Z' ? graph_narrow(graph, value, type) : value);
    graph->note = NOTE_CARD_MARK;
    if (type == 'L') dirty_card(builder, object);
}

static Node *mirror_of(Builder *builder, const Class *class) {
    return load_fixed(builder, pointer_to(builder, class, class, "class"), offsetof(Class, mirror), 'L');
}

static bool is_final_static(const Class *class, size_t offset) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
        if (field->access & ACC_STATIC && field->offset == offset)
            return field->access & ACC_FINAL && class->file->major_version >= FIRST_WITH_STRICT_FINALS;
    return false;
}

/* Once a class is initialised, its final numbers are constants. */
static Node *get_static(Builder *builder, char type) {
    const Class *class = builder->ip->class;
    size_t offset = (size_t)builder->ip->operand;
    if (type == 'L' || class->state != CLASS_INITIALIZED || !is_final_static(class, offset))
        return load_field(builder, mirror_of(builder, class), offset, type);
    return graph_constant(builder->graph, descriptor_slot_type(type),
                          value_load(object_address(builder->vm, class->mirror, offset), type).l);
}

static Node *get_referent(Builder *builder, Node *reference) {
    Node *referent = load_field(builder, reference, (size_t)builder->ip->operand, 'L');
    builder->graph->note = NOTE_MARKING_BARRIER;
    pass_to_helper(builder, 0, referent);
    return call_helper(builder, machine_keep_alive, "keep_alive", SLOT_REF);
}

/* ---- Arrays ---- */

static char element_type(uint8_t operation) {
    return "IJFDLBCS"[operation - (operation >= OP_iastore ? OP_iastore : OP_iaload)];
}

static Node element_at(Builder *builder, Node *array, Node *index, char type) {
    require_that(builder, (Test){IS_BELOW, index, length_of(builder, array)}, NOTE_RANGE_CHECK);
    learn_not_null(builder->graph, array);
    size_t size = type == 'L' ? builder->vm->heap.reference_size : access_size(type);
    if (node_is_constant(index) && (uint64_t)index->value < MB)
        return field_at(builder, array, array_offset(size, (int32_t)index->value), type);
    return access_at(object_start(builder, array), index, size, ARRAY_HEADER_SIZE, type);
}

/* bastore serves for booleans too, and keeps only their lowest bit. The limit is 0 for an array of those. */
static void check_byte(Builder *builder, Node *array, Node *value) {
    Graph *graph = builder->graph;
    Node *high_bits = graph_binary_with(graph, IR_AND, value, UINT8_MAX - 1);
    if (high_bits == graph_int(graph, 0)) return;
    Node *difference =
        graph_binary_with(graph, IR_XOR, class_id_of(builder, array), known_array(builder->vm, 'Z')->id);
    require_that(
        builder,
        (Test){IS_NOT_ABOVE, high_bits, graph_binary_with(graph, IR_SHIFT_LEFT, difference, CHAR_BIT)},
        NOTE_TYPE_CHECK);
}

static void store_reference_element(Builder *builder, Node *array, Node *index, Node access, Node *value) {
    Graph *graph = builder->graph;
    int64_t size = (int64_t)builder->vm->heap.reference_size;
    graph->note = NOTE_TYPE_CHECK;
    if (!node_is_constant(value))
        require_nonzero(builder,
                        look_up(builder, class_id_of(builder, value), ASK_STORE, class_id_of(builder, array)),
                        NOTE_TYPE_CHECK);
    graph->note = NOTE_MARKING_BARRIER;
    if (marks_concurrently(builder)) {
        Node *distance =
            graph_binary_with(graph, IR_MULTIPLY, graph_unary(graph, IR_CONVERT, SLOT_LONG, index), size);
        before_reference_store(builder, array, graph_binary_with(graph, IR_ADD, distance, ARRAY_HEADER_SIZE));
    }
    graph->note = NOTE_NONE;
    store(builder, access, MEMORY_REFERENCE_ELEMENTS, value);
    graph->note = NOTE_CARD_MARK;
    Node *words = graph_binary_with(graph, IR_SHIFT_RIGHT_UNSIGNED, index, size < WORD_SIZE);
    dirty_card(builder,
               graph_binary(graph, IR_ADD,
                            graph_binary_with(graph, IR_ADD, words, ARRAY_HEADER_SIZE / WORD_SIZE), array));
}

static void store_element(Builder *builder, Node *array, char type) {
    Node *index = read_slot(builder, builder->ip->index), *value = read_slot(builder, builder->ip->b);
    Node access = element_at(builder, array, index, type);
    if (type == 'B') check_byte(builder, array, value);
    if (type == 'L')
        store_reference_element(builder, array, index, access, value);
    else
        store(builder, access, part_of_elements(type), value);
}

/* ---- Allocation ---- */

bool is_slow_allocation(const Builder *builder, const Instruction *instruction) {
    uint8_t operation = instruction->operation;
    if (operation < OP_new || operation > OP_anewarray) return operation == OP_multianewarray;
    return instruction->class->has_finalizer ||
           instruction->class->instance_size >= builder->vm->heap.fast_size_limit;
}

/* The program's code knows its own sites. The library's has that of the call in its frame. */
static Node *shifted_site(Builder *builder, int shift) {
    Graph *graph = builder->graph;
    if (!builder->is_stepped) {
        Node *site = graph_add(
            graph, access_at(graph->frame, NULL, 0, frame_offset(builder, offsetof(Frame, site)), 'I'));
        return graph_binary_with(graph, IR_SHIFT_LEFT, site, shift);
    }
    SiteIndex site = site_of_frame(
        builder->vm, &(Frame){.method = builder->method, .ip = builder->ip, .is_stepped = true});
    return graph_symbol(graph, SLOT_INT, (int32_t)(site << shift), "site");
}

Node *site_of(Builder *builder) {
    return shifted_site(builder, 0);
}

static Node *next_number(Builder *builder) {
    Graph *graph = builder->graph;
    Node *last =
        load_from(builder, access_at(graph->vm, NULL, 0, IN_VM(heap.next_number), 'I'), MEMORY_ALLOCATION);
    require_that(builder, (Test){IS_LT, last, graph_int(graph, RUNTIME_OBJECT_BIT - 1)}, NOTE_ALLOCATION);
    return graph_binary_with(graph, IR_ADD, last, 1);
}

static void format(Builder *builder, Node *memory, Node *number, size_t size, Node *length) {
    Graph *graph = builder->graph;
    Node *words[] = {number, shifted_site(builder, 32 - SITE_BITS),
                     graph_int(graph, (int32_t)builder->ip->class->id), length};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        store_fresh(builder, access_at(memory, NULL, 0, (int64_t)(i * sizeof(int32_t)), 'I'), words[i]);
    for (size_t offset = sizeof(Object); offset < size; offset += WORD_SIZE)
        store_fresh(builder, access_at(memory, NULL, 0, (int64_t)offset, 'J'), graph_long(graph, 0));
}

/* Bumps the top of the thread's TLAB. */
static Node *allocate_in_line(Builder *builder, size_t size, Node *length) {
    Graph *graph = builder->graph;
    Node *space = load_fixed(builder, graph->vm, IN_VM(compiler.machine.entry.allocation_space), 'J');
    Node top = access_at(space, NULL, 0, offsetof(Space, top), 'J');
    Node *memory = load_from(builder, top, MEMORY_ALLOCATION),
         *new_top = graph_binary_with(graph, IR_ADD, memory, (int64_t)size);
    require_that(
        builder,
        (Test){IS_NOT_ABOVE, new_top, graph_add(graph, access_at(space, NULL, 0, offsetof(Space, end), 'J'))},
        NOTE_ALLOCATION);
    Node *number = next_number(builder);
    store_fresh(builder, top, new_top);
    store_fresh(builder, access_at(graph->vm, NULL, 0, IN_VM(heap.next_number), 'I'), number);
    forget_memory(builder, 1U << MEMORY_ALLOCATION);
    format(builder, memory, number, size, length);
    Node *distance = graph_binary(graph, IR_SUBTRACT, memory, graph->heap);
    return graph_unary(graph, IR_CONVERT, SLOT_REF,
                       graph_binary_with(graph, IR_SHIFT_RIGHT_UNSIGNED, distance, __builtin_ctz(WORD_SIZE)));
}

static Node *allocate_by_helper(Builder *builder, const Class *class, Node *length) {
    pass_to_helper(builder, 0, pointer_to(builder, class, class, "class"));
    pass_to_helper(builder, 1, length);
    pass_to_helper(builder, 2, site_of(builder));
    Node *object = call_helper(builder, machine_new, "allocate", SLOT_REF);
    require_nonzero(builder, object, NOTE_ALLOCATION);
    forget_memory(builder, 1U << MEMORY_ALLOCATION);
    return object;
}

static Node *allocate(Builder *builder, const Class *class) {
    Graph *graph = builder->graph;
    Node *length = class->element ? read_slot(builder, builder->ip->a) : graph_int(graph, 0);
    size_t size = !class->element            ? class->instance_size
                  : node_is_constant(length) ? array_size(class, (int32_t)length->value)
                                             : SIZE_MAX;
    graph->note = NOTE_ALLOCATION;
    Node *object = size <= LARGEST_CLEARED_IN_LINE && size < builder->vm->heap.fast_size_limit
                       ? allocate_in_line(builder, size, length)
                       : allocate_by_helper(builder, class, length);
    learn_class(builder, object, class);
    if (class->element)
        graph_foretell(graph, field_at(builder, object, offsetof(Object, length), 'I'), length);
    return object;
}

/* ---- Types ---- */

static Node *test_type(Builder *builder, Node *object, QuestionKind kind) {
    Graph *graph = builder->graph;
    const Class *target = builder->ip->class;
    graph->note = NOTE_TYPE_CHECK;
    if (node_is_constant(object)) return graph_int(graph, kind == ASK_CAST);
    Node *id = class_id_of(builder, object);
    if (node_is_constant(id))
        return graph_int(graph, class_is_assignable(class_by_id(builder->vm, (ClassId)id->value), target));
    return look_up(builder, id, kind, graph_int(graph, (int32_t)target->id));
}

static void check_guess(Builder *builder, Node *receiver) {
    Graph *graph = builder->graph;
    const Speculation *speculation = builder->ip->speculation;
    graph->note = NOTE_GUARD;
    if (speculation->kind == GUARD_PROFILE) {
        require_that(
            builder,
            (Test){IS_EQ, class_id_of(builder, receiver), graph_int(graph, (int32_t)speculation->class->id)},
            NOTE_GUARD);
        learn_class(builder, receiver, speculation->class);
        return;
    }
    const Method *target = speculation->target;
    Node *is_overridden = load_fixed(builder, pointer_to(builder, target, target->holder, target->name),
                                     offsetof(Method, profile.is_overridden), 'B');
    require_that(builder, (Test){IS_EQ, is_overridden, graph_int(graph, false)}, NOTE_GUARD);
    require_nonzero(builder, receiver, NOTE_GUARD);
}

/* ---- Each instruction ---- */

uint32_t memory_written_by(const Builder *builder, const Instruction *instruction) {
    uint8_t operation = instruction->operation;
    const Intrinsic *intrinsic = builder->intrinsics[builder_index(builder, instruction)];
    if (intrinsic) return intrinsic_writes(intrinsic) ? ALL_CHANGING_MEMORY : 0;
    if (opcode_is_array_store(operation)) return 1U << part_of_elements(element_type(operation));
    if (operation >= OP_new && operation <= OP_anewarray) return 1U << MEMORY_ALLOCATION;
    bool puts = (operation >= DO_PUT_BOOLEAN && operation <= DO_PUT_WIDE) ||
                (operation >= DO_PUT_STATIC_BOOLEAN && operation <= DO_PUT_STATIC_WIDE);
    return puts ? 1U << part_of_field((size_t)instruction->operand) : 0;
}

/* Those whose first input is an object, which must not be null. */
static void build_on_object(Builder *builder, uint8_t operation, Node *object) {
    require_nonzero(builder, object, NOTE_NULL_CHECK);
    if (operation == OP_arraylength) {
        give(builder, length_of(builder, object));
    } else if (operation == DO_GET_REFERENT) {
        give(builder, get_referent(builder, object));
    } else if (operation == OP_monitorenter || operation == OP_monitorexit) {
        pass_to_helper(builder, 0, object);
        require_nonzero(builder,
                        operation == OP_monitorenter
                            ? call_helper(builder, machine_lock, "lock", SLOT_INT)
                            : call_helper(builder, machine_unlock, "unlock", SLOT_INT),
                        NOTE_NONE);
    } else if (operation >= DO_PUT_BOOLEAN) {
        put_field(builder, object, operation - DO_PUT_BOOLEAN, read_slot(builder, builder->ip->b));
    } else {
        give(builder, load_field(builder, object, (size_t)builder->ip->operand,
                                 type_to_get(builder, operation - DO_GET_BYTE)));
    }
}

static void build_on_input(Builder *builder, uint8_t operation, Node *input) {
    if (operation >= OP_iaload && operation <= OP_saload) {
        char type = element_type(operation);
        give(builder, load_from(builder, element_at(builder, input, read_slot(builder, builder->ip->b), type),
                                part_of_elements(type)));
    } else if (opcode_is_array_store(operation)) {
        store_element(builder, input, element_type(operation));
    } else if (operation >= DO_PUT_STATIC_BOOLEAN && operation <= DO_PUT_STATIC_WIDE) {
        put_field(builder, mirror_of(builder, builder->ip->class), operation - DO_PUT_STATIC_BOOLEAN, input);
    } else if (operation == OP_checkcast) {
        require_nonzero(builder, test_type(builder, input, ASK_CAST), NOTE_TYPE_CHECK);
    } else if (operation == OP_instanceof) {
        give(builder, test_type(builder, input, ASK_INSTANCE));
    } else if (operation == DO_GUARD) {
        check_guess(builder, input);
    } else {
        build_on_object(builder, operation, input);
    }
}

void build_object_instruction(Builder *builder) {
    const Instruction *ip = builder->ip;
    uint8_t operation = ip->operation;
    if (operation == DO_CONSTANT_OBJECT)
        give(builder, load_fixed(builder, pointer_to(builder, ip->object, NULL, "constant"), 0, 'L'));
    else if (operation >= OP_new && operation <= OP_anewarray)
        give(builder, allocate(builder, ip->class));
    else if (operation >= DO_GET_STATIC_BYTE && operation <= DO_GET_STATIC_DOUBLE)
        give(builder, get_static(builder, type_to_get(builder, operation - DO_GET_STATIC_BYTE)));
    else
        build_on_input(builder, operation, read_slot(builder, ip->a));
}
