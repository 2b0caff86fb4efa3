/* Calls and returns, and the native methods that machine code does without a call. */
#include "vm/compiler/ssa/builder.h"
#include "vm/gc/collector.h"

static SlotOffset argument_place(const Builder *builder, int slot) {
    return builder->ip->a + slot * (SlotOffset)sizeof(Slot);
}

static Node *argument(Builder *builder, int slot) {
    return read_slot(builder, argument_place(builder, slot));
}

static Node *method_constant(Builder *builder, const Method *method) {
    return pointer_to(builder, method, method->holder, method->name);
}

/* ---- Intrinsics ---- */

/* Gives the result, or NULL for none. */
typedef Node *IntrinsicBuilder(Builder *builder, const Method *method);

typedef enum { WRITES = 1, HAS_DETOURS = 2 } IntrinsicTrait;

struct Intrinsic {
    const char *class, *name; /* a name that ends in * stands for all that begin so */
    IntrinsicBuilder *build;
    int traits;
};

static void pass_arguments(Builder *builder, const Method *method) {
    for (int i = 0; i < method->argument_slots; i++)
        if (method->argument_map[i].type != SLOT_UNSET) pass_to_helper(builder, i, argument(builder, i));
}

/* For a native that neither fails nor looks at its frame. */
static Node *run_native(Builder *builder, const Method *method) {
    pass_arguments(builder, method);
    pass_to_helper(builder, HELPER_ARGUMENTS - 1, method_constant(builder, method));
    return call_helper(builder, machine_run_native, "run_native",
                       builder->ip->has_result ? result_type(builder) : SLOT_UNSET);
}

static Node *do_nothing(G_GNUC_UNUSED Builder *builder, G_GNUC_UNUSED const Method *method) {
    return NULL;
}

static Node *square_root(Builder *builder, G_GNUC_UNUSED const Method *method) {
    return graph_unary(builder->graph, IR_SQUARE_ROOT, SLOT_DOUBLE, argument(builder, 0));
}

static Node *same_bits(Builder *builder, G_GNUC_UNUSED const Method *method) {
    return graph_unary(builder->graph, IR_BITS, result_type(builder), argument(builder, 0));
}

static Node *get_class(Builder *builder, G_GNUC_UNUSED const Method *method) {
    Node *class =
        look_up(builder, class_id_of(builder, argument(builder, 0)), ASK_CLASS, graph_int(builder->graph, 0));
    return load_fixed(builder, class, offsetof(Class, mirror), 'L');
}

static Node *mirrored_class_id(Builder *builder) {
    return load_field(builder, argument(builder, 0), builder->vm->known.mirror_class, 'I');
}

static Node *is_instance(Builder *builder, G_GNUC_UNUSED const Method *method) {
    return look_up(builder, class_id_of(builder, argument(builder, 1)), ASK_INSTANCE,
                   mirrored_class_id(builder));
}

static Node *one_if(Graph *graph, Test test) {
    return graph_add(graph, (Node){{test.a, test.b, graph_int(graph, 1), graph_int(graph, 0)},
                                   .op = IR_SELECT,
                                   .type = SLOT_INT,
                                   .condition = test.condition});
}

static Node *is_primitive(Builder *builder, G_GNUC_UNUSED const Method *method) {
    Graph *graph = builder->graph;
    Node *class = look_up(builder, mirrored_class_id(builder), ASK_CLASS, graph_int(graph, 0));
    return one_if(graph, is_not_zero(graph, load_fixed(builder, class, offsetof(Class, primitive), 'B')));
}

static Node *refers_to(Builder *builder, G_GNUC_UNUSED const Method *method) {
    Node *referent = load_field(builder, argument(builder, 0), builder->vm->known.reference_referent, 'L');
    return one_if(builder->graph, (Test){IS_EQ, referent, argument(builder, 1)});
}

static Node *current_thread(Builder *builder, G_GNUC_UNUSED const Method *method) {
    Node *thread = load_fixed(builder, builder->graph->vm, offsetof(Vm, compiler.machine.entry.thread), 'J');
    return load_fixed(builder, thread, offsetof(Thread, object), 'L');
}

static Node *arraycopy(Builder *builder, const Method *method) {
    pass_arguments(builder, method);
    detour_unless(
        builder, is_not_zero(builder->graph, call_helper(builder, machine_arraycopy, "arraycopy", SLOT_INT)));
    return NULL;
}

static Node *allocate_like(Builder *builder, Helper *helper, Node *model, Node *length) {
    pass_to_helper(builder, 0, model);
    pass_to_helper(builder, 1, length);
    pass_to_helper(builder, 2, site_of(builder));
    Node *object = call_helper(builder, helper, "allocate", SLOT_REF);
    detour_unless(builder, is_not_zero(builder->graph, object));
    return object;
}

static Node *allocate_instance(Builder *builder, G_GNUC_UNUSED const Method *method) {
    return allocate_like(builder, machine_new_instance, argument(builder, 1), graph_int(builder->graph, 0));
}

static Node *new_array(Builder *builder, G_GNUC_UNUSED const Method *method) {
    return allocate_like(builder, machine_new_array, argument(builder, 0), argument(builder, 1));
}

static Node *clone_object(Builder *builder, G_GNUC_UNUSED const Method *method) {
    return allocate_like(builder, machine_clone, argument(builder, 0), graph_int(builder->graph, 0));
}

/* Native memory, an object's header, and any use of Unsafe once a program has got hold of it are for the real
 * method. */
static Node unsafe_place(Builder *builder, char type) {
    Graph *graph = builder->graph;
    Node *object = argument(builder, 1), *offset = argument(builder, 2);
    detour_unless(builder, test_negated(is_not_zero(
                               builder->graph,
                               load_fixed(builder, graph->vm, offsetof(Vm, known.public_unsafe), 'J'))));
    detour_unless(builder, is_not_zero(builder->graph, object));
    detour_unless(builder, (Test){IS_GE, offset, graph_long(graph, OBJECT_HEADER_SIZE)});
    return (Node){{object_start(builder, object), offset},
                  .op = IR_LOAD,
                  .type = descriptor_slot_type(type),
                  .access = type,
                  .scale = 1};
}

static Node *unsafe_get(Builder *builder, const Method *method) {
    Node place = unsafe_place(builder, method->result_type);
    bool needs_barrier = place.type == SLOT_REF && builder->vm->heap.collector->is_marked;
    return needs_barrier ? run_native(builder, method) : graph_add(builder->graph, place);
}

/* put, compareAndSet and compareAndExchange. Only one thread runs at a time, so none needs a lock. */
static Node *unsafe_update(Builder *builder, const Method *method) {
    Graph *graph = builder->graph;
    char type = method->descriptor[strlen("(Ljava/lang/Object;J")];
    Node place = unsafe_place(builder, type), *value = argument(builder, 4), *result = NULL;
    if (type == 'L') return run_native(builder, method);
    if (builder->ip->has_result) {
        detour_unless(builder, (Test){IS_EQ, graph_add(graph, place), value});
        result = method->result_type == 'Z' ? graph_int(graph, true) : value;
        value = argument(builder, 4 + descriptor_slots(type));
    }
    graph_add(graph,
              (Node){{place.inputs[0], place.inputs[1], value}, .op = IR_STORE, .access = type, .scale = 1});
    return result;
}

#define UNSAFE "jdk/internal/misc/Unsafe"

/* The first row that fits counts. */
static const Intrinsic intrinsics[] = {
    {"java/lang/Math", "sqrt", square_root, 0},
    {"java/lang/Math", "*", run_native, 0},
    {"java/lang/StrictMath", "sqrt", square_root, 0},
    {"java/lang/StrictMath", "*", run_native, 0},
    {"java/lang/Float", "*", same_bits, 0},
    {"java/lang/Double", "*", same_bits, 0},
    {"java/lang/Object", "getClass", get_class, 0},
    {"java/lang/Object", "clone", clone_object, WRITES | HAS_DETOURS},
    {"java/lang/Object", "hashCode", run_native, 0},
    {"java/lang/Class", "isInstance", is_instance, 0},
    {"java/lang/Class", "isArray", run_native, 0},
    {"java/lang/Class", "isInterface", run_native, 0},
    {"java/lang/Class", "isPrimitive", is_primitive, 0},
    {"java/lang/System", "arraycopy", arraycopy, WRITES | HAS_DETOURS},
    {"java/lang/System", "identityHashCode", run_native, 0},
    {"java/lang/Thread", "currentThread", current_thread, 0},
    {"java/lang/Thread", "currentCarrierThread", current_thread, 0},
    {"java/lang/ref/Reference", "refersTo0", refers_to, 0},
    {"java/lang/reflect/Array", "newArray", new_array, WRITES | HAS_DETOURS},
    {UNSAFE, "allocateInstance", allocate_instance, WRITES | HAS_DETOURS},
    {UNSAFE, "loadFence", do_nothing, 0},
    {UNSAFE, "storeFence", do_nothing, 0},
    {UNSAFE, "fullFence", do_nothing, 0},
    {UNSAFE, "getLoadAverage0", NULL, 0},
    {UNSAFE, "get*", unsafe_get, HAS_DETOURS},
    {UNSAFE, "put*", unsafe_update, WRITES | HAS_DETOURS},
    {UNSAFE, "compareAnd*", unsafe_update, WRITES | HAS_DETOURS},
};

static const Intrinsic *row_of(const Method *method) {
    for (const Intrinsic *row = intrinsics; method->native && row < intrinsics + G_N_ELEMENTS(intrinsics);
         row++)
        if (g_str_equal(method->holder->name, row->class) && g_pattern_match_simple(row->name, method->name))
            return row->build ? row : NULL;
    return NULL;
}

const Intrinsic *find_intrinsic(const Builder *builder, const Instruction *call) {
    if (call->operation != OP_invokestatic && call->operation != DO_INVOKE_FIXED) return NULL;
    if (call->method->entry == ENTRY_UNPREPARED) method_prepare(builder->vm, call->method);
    return row_of(call->method);
}

/* One without detours cannot fail. */
bool native_needs_no_frame(const Method *method) {
    const Intrinsic *row = row_of(method);
    return row && !row->traits;
}

bool intrinsic_writes(const Intrinsic *intrinsic) {
    return intrinsic->traits & WRITES;
}

bool intrinsic_has_detours(const Intrinsic *intrinsic) {
    return intrinsic->traits & HAS_DETOURS;
}

/* To the viewer it is still a folded call, which is a step. */
static void build_intrinsic(Builder *builder, const Intrinsic *intrinsic) {
    builder->graph->note = NOTE_INTRINSIC;
    Node *result = intrinsic->build(builder, builder->ip->method);
    builder->graph->note = NOTE_NONE;
    if (result) give(builder, result);
    if (intrinsic_writes(intrinsic)) forget_memory(builder, ALL_CHANGING_MEMORY);
    if (builder->is_stepped) builder->path->debt += FUEL_PER_STEP;
}

/* ---- Calls ---- */

static Node *dispatch(Builder *builder, Node *resolved_id) {
    Node *method = look_up(builder, class_id_of(builder, argument(builder, 0)), ASK_DISPATCH, resolved_id);
    require_nonzero(builder, method, NOTE_DISPATCH);
    return method;
}

/* As method_handles_redirect does. */
static Node *redirect(Builder *builder, const Method *method) {
    const Known *known = &builder->vm->known;
    Node *member_name =
        argument(builder, method->entry == ENTRY_INVOKE_BASIC ? 0 : method->argument_slots - 1);
    if (method->entry == ENTRY_INVOKE_BASIC)
        member_name = load_field(builder, load_field(builder, member_name, known->method_handle_form, 'L'),
                                 known->lambda_form_entry, 'L');
    Node *id = load_field(builder, member_name, known->member_name_target, 'I');
    if (method->entry == ENTRY_LINK_TO_VIRTUAL) return dispatch(builder, id);
    if (g_str_equal(method->name, "linkToSpecial"))
        require_nonzero(builder, argument(builder, 0), NOTE_NULL_CHECK);
    return look_up(builder, id, ASK_METHOD, graph_int(builder->graph, 0));
}

static Node *find_callee(Builder *builder) {
    const Instruction *call = builder->ip;
    if (call->operation == OP_invokevirtual || call->operation == OP_invokeinterface)
        return dispatch(builder, graph_int(builder->graph, (int32_t)call->method->id));
    bool has_appendix = call->operation == OP_invokedynamic || call->operation == DO_INVOKE_HANDLE;
    Method *method = has_appendix ? call->call_site->target : call->method;
    if (has_appendix)
        store_in_frame(
            builder, argument_place(builder, call->operand),
            load_fixed(builder, pointer_to(builder, &call->call_site->appendix, NULL, "appendix"), 0, 'L'));
    if (!has_appendix && method->entry >= ENTRY_INVOKE_BASIC) return redirect(builder, method);
    code_cache_prepare_callee(builder->vm, method);
    return method_constant(builder, method);
}

void build_call(Builder *builder) {
    const Instruction *call = builder->ip;
    const Intrinsic *intrinsic = builder->intrinsics[builder_index(builder, call)];
    if (call->operation == DO_INVOKE_FIXED || call->operation == DO_INVOKE_HANDLE)
        require_nonzero(builder, argument(builder, 0), NOTE_NULL_CHECK);
    if (intrinsic) build_intrinsic(builder, intrinsic);
    if (intrinsic && !take_detours(builder)) return;

    save_all_slots(builder);
    safepoint_poll(builder, 1);
    builder->graph->note = NOTE_DISPATCH;
    Node *callee = find_callee(builder);
    builder->graph->note = NOTE_NONE;
    Node *site = site_of(builder);
    builder->snapshot = NULL;
    end_block(builder,
              (Node){{callee, site},
                     frame_offset(builder, call->a),
                     .op = IR_CALL,
                     .snapshot = take_snapshot(builder)},
              block_after_call(builder));
}

void build_return(Builder *builder) {
    const Instruction *ip = builder->ip;
    Node *result = ip->operation == OP_return ? NULL : read_slot(builder, ip->a);
    safepoint_poll(builder, 1);
    if (ip->operation == DO_RETURN_NARROW)
        result = graph_narrow(builder->graph, result, builder->method->result_type);
    end_block(builder, (Node){{result}, .op = IR_RETURN}, NULL);
}
