/* The class file around the instructions (JVMS 4). Its lines are those of the method itself, so inlined code
 * counts as the line of its call. Its variables name every slot, so the viewer needs no more for a frame. */
#include "compiler/assemble.h"

#define MAGIC 0xCAFEBABEU

enum { SHORT_FORMS = 4, FIRST_ARRAY_TYPE = 4 };

/* ---- Local slots ---- */

static void place_block(Assembly *assembly, const bool *is_used, uint32_t first, uint32_t count,
                        uint32_t *next) {
    for (uint32_t local = first; local < first + count; local++)
        assembly->slots[local] = (uint16_t)(!is_used || is_used[local] ? (*next)++ : NO_SLOT);
    assembly->slot_count = MAX(assembly->slot_count, *next);
}

/* The method's own slots stay where they are. The fields of replaced objects follow, and then the slots of
 * each inlined call, above those of its caller. */
static void place_locals(Assembly *assembly) {
    Body *body = assembly->body;
    bool *is_used = ARENA_NEW(&body->arena, bool, body->local_count);
    uint32_t *ends = ARENA_NEW(&body->arena, uint32_t, body->scopes->len);
    assembly->slots = ARENA_NEW(&body->arena, uint16_t, body->local_count);
    for (const Op *op = body->first; op; op = op->next)
        if (op_is_store(op)) memset(is_used + op->local, true, op_local_width(op));

    place_block(assembly, NULL, 0, body_scope(body, 0)->local_count, &ends[0]);
    for (uint32_t i = 0; i < body->allocations->len; i++) {
        Allocation *object = body_allocation(body, i);
        object->first_slot = ends[0];
        place_block(assembly, is_used, object->first_local, object->local_count, &ends[0]);
        object->slot_count = ends[0] - object->first_slot;
    }
    for (uint32_t i = 1; i < body->scopes->len; i++) {
        const InlineScope *scope = body_scope(body, i);
        ends[i] = ends[scope->call->scope->number];
        place_block(assembly, is_used, scope->first_local, scope->local_count, &ends[i]);
    }
}

/* ---- Instructions, each in its shortest form ---- */

static void encode_local_user(GByteArray *out, const Op *op, uint32_t slot) {
    Opcode opcode = op->code.general;
    int32_t step = op->code.value;
    if (opcode != OP_iinc && slot < SHORT_FORMS) {
        put_u1(out, slot + (op_is_load(op) ? OP_iload_0 + (opcode - OP_iload) * SHORT_FORMS
                                           : OP_istore_0 + (opcode - OP_istore) * SHORT_FORMS));
        return;
    }
    bool is_wide = slot > UINT8_MAX || step != (int8_t)step;
    if (is_wide) put_u1(out, OP_wide);
    put_u1(out, opcode);
    (is_wide ? put_u2 : put_u1)(out, slot);
    if (opcode == OP_iinc) (is_wide ? put_u2 : put_u1)(out, (uint32_t)step);
}

static void encode_switch(GByteArray *out, const Op *op) {
    const Bytecode *code = &op->code;
    while (out->len % 4) put_u1(out, 0);
    put_u4(out, op->targets[code->case_count]->address - op->address);
    if (code->opcode == OP_tableswitch) put_u4(out, (uint32_t)code->value);
    put_u4(out,
           code->opcode == OP_tableswitch ? (uint32_t)code->value + code->case_count - 1 : code->case_count);
    for (uint32_t i = 0; i < code->case_count; i++) {
        if (code->opcode == OP_lookupswitch) put_u4(out, (uint32_t)bytecode_case(code, i).key);
        put_u4(out, op->targets[i]->address - op->address);
    }
}

static void encode_constant_user(Assembly *assembly, GByteArray *out, const Op *op) {
    if (op->guard && !op->guard->class_index)
        op->guard->class_index = pool_class(assembly->pool, op->guard->guess.class_name);
    uint16_t index =
        op->guard ? op->guard->class_index : pool_copy(assembly->pool, op->scope, op->code.index);
    Opcode opcode = op->code.opcode;
    if (opcode == OP_ldc || opcode == OP_ldc_w) opcode = index <= UINT8_MAX ? OP_ldc : OP_ldc_w;
    put_u1(out, opcode);
    (opcode == OP_ldc ? put_u1 : put_u2)(out, index);
    if (opcode == OP_invokeinterface || opcode == OP_invokedynamic || opcode == OP_multianewarray)
        put_u1(out, (uint32_t)op->code.value);
    if (opcode == OP_invokeinterface || opcode == OP_invokedynamic) put_u1(out, 0);
}

static void encode(Assembly *assembly, GByteArray *out, const Op *op) {
    static const char array_types[] = "ZCFDBSIJ";
    OperandForm form = opcode_info[op->code.general].operands;
    if (form == OPERANDS_LOCAL || form == OPERANDS_INCREMENT) {
        encode_local_user(out, op, assembly->slots[op->local]);
    } else if (bytecode_uses_constant(&op->code)) {
        encode_constant_user(assembly, out, op);
    } else {
        put_u1(out, op->code.general);
        if (form == OPERANDS_BYTE) put_u1(out, (uint32_t)op->code.value);
        if (form == OPERANDS_SHORT) put_u2(out, (uint32_t)op->code.value);
        if (form == OPERANDS_ARRAY_TYPE)
            put_u1(out, FIRST_ARRAY_TYPE + (uint32_t)(strchr(array_types, op->code.value) - array_types));
        if (form == OPERANDS_BRANCH) put_u2(out, op->targets[0]->address - op->address);
        if (form == OPERANDS_SWITCH) encode_switch(out, op);
    }
}

/* The first pass finds the addresses that the jumps of the second need. NULL if one is too long. */
static GByteArray *encode_all(Assembly *assembly) {
    g_autoptr(GByteArray) out = g_byte_array_new();
    for (int pass = 0; pass < 2; pass++) {
        g_byte_array_set_size(out, 0);
        for (Op *op = assembly->body->first; op; op = op->next) {
            op->address = out->len;
            if (!op_is_gone(op)) encode(assembly, out, op);
        }
    }
    return out->len <= INT16_MAX ? g_steal_pointer(&out) : NULL;
}

/* ---- The tables of the code ---- */

static Rows list_handlers(Assembly *assembly) {
    Rows rows = rows_new();
    for (uint32_t i = 0; i < assembly->body->try_blocks->len; i++) {
        const TryBlock *try_block = body_try_block(assembly->body, i);
        GByteArray *out = rows_add(&rows);
        put_u2(out, try_block->start->address);
        put_u2(out, try_block->end->address);
        put_u2(out, try_block->target->address);
        put_u2(out, try_block->catch_type ? pool_copy(assembly->pool, try_block->scope, try_block->catch_type)
                                          : 0);
    }
    return rows;
}

static Rows list_lines(const Body *body) {
    Rows rows = rows_new();
    int last = -1;
    for (const Op *op = body->first; op; op = op->next) {
        const Op *outermost = op;
        while (outermost->scope->call) outermost = outermost->scope->call;
        int line =
            op_is_gone(op) ? last : code_line_at(outermost->scope->method_ref.member->code, outermost->pc);
        if (line == last || line < 0) continue;
        put_u2(rows_add(&rows), op->address);
        put_u2(rows.bytes, (uint32_t)line);
        last = line;
    }
    return rows;
}

static void add_variable(Assembly *assembly, Rows *rows, const Op *start, const Op *end, uint32_t local,
                         const char *name, const char *descriptor) {
    if (assembly->slots[local] == NO_SLOT || end->address == start->address) return;
    GByteArray *out = rows_add(rows);
    put_u2(out, start->address);
    put_u2(out, end->address - start->address);
    put_u2(out, pool_text(assembly->pool, name));
    put_u2(out, pool_text(assembly->pool, descriptor));
    put_u2(out, assembly->slots[local]);
}

/* The JDK's tables are not verified. */
static void add_variables_of(Assembly *assembly, Rows *rows, const InlineScope *scope) {
    const Code *code = scope->method_ref.member->code;
    for (uint32_t i = 0; i < code->variable_count; i++) {
        const LocalVariable *variable = &code->variables[i];
        uint32_t end = (uint32_t)variable->start_pc + variable->length;
        if (end > code->bytes.size || !scope->labels[variable->start_pc] || !scope->labels[end] ||
            variable->slot >= code->max_locals)
            continue;
        const Op *start =
            variable->start_pc || scope->call ? scope->labels[variable->start_pc] : assembly->body->first;
        add_variable(assembly, rows, start, scope->labels[end], scope->first_local + variable->slot,
                     variable->name, variable->descriptor);
    }
}

/* An object that no variable names, or only `this`, goes by its class. */
static char *name_of_object(const Allocation *object) {
    if (object->name && !g_str_equal(object->name, "this")) return g_strdup(object->name);
    const MethodRef *method_ref = &object->op->scope->method_ref;
    Bytecode made = bytecode_at(method_ref->member->code, object->op->pc);
    if (made.opcode != OP_new) return g_strdup("array");
    const char *class = method_ref->file->constants[made.index].text, *start = class;
    for (const char *letter = class; *letter; letter++)
        if ((*letter == '/' || *letter == '$') && g_ascii_isalpha(letter[1])) start = letter + 1;
    return g_strdup(start);
}

static void add_fields_of(Assembly *assembly, Rows *rows, const Allocation *object) {
    enum { LONGEST_NAME = 200 };
    const Body *body = assembly->body;
    g_autofree char *owner = name_of_object(object);
    uint32_t local = object->first_local;
    for (uint32_t i = 0; i < object->fields->len; i++) {
        const InstanceField *field = &g_array_index(object->fields, InstanceField, i);
        g_autofree char *name =
            field->name ? g_strconcat(owner, ".", field->name, NULL) : g_strdup_printf("%s[%u]", owner, i);
        if (strlen(name) <= LONGEST_NAME)
            add_variable(assembly, rows, body->first, body_scope(body, 0)->end, local, name,
                         field->descriptor);
        local += (uint32_t)descriptor_slots(*field->descriptor);
    }
}

static Rows list_variables(Assembly *assembly) {
    const Body *body = assembly->body;
    Rows rows = rows_new();
    for (uint32_t i = 0; i < body->scopes->len; i++) add_variables_of(assembly, &rows, body_scope(body, i));
    for (uint32_t i = 0; i < body->allocations->len; i++)
        if (body_allocation(body, i)->is_replaced) add_fields_of(assembly, &rows, body_allocation(body, i));
    return rows;
}

static GByteArray *write_code(Assembly *assembly, const GByteArray *instructions) {
    GByteArray *out = g_byte_array_new();
    put_u2(out, assembly->body->max_stack);
    put_u2(out, assembly->slot_count);
    put_u4(out, instructions->len);
    g_byte_array_append(out, instructions->data, instructions->len);
    put_rows(out, list_handlers(assembly));
    Rows attributes = rows_new();
    add_table(assembly->pool, &attributes, "LineNumberTable", list_lines(assembly->body));
    add_table(assembly->pool, &attributes, "LocalVariableTable", list_variables(assembly));
    put_rows(out, attributes);
    return out;
}

/* ---- The provenance ---- */

static void put_spot(GByteArray *out, SourceSpot spot) {
    put_u2(out, spot.scope);
    put_u2(out, spot.at);
}

static Rows list_scopes(const Body *body) {
    Rows rows = rows_new();
    for (uint32_t i = 0; i < body->scopes->len; i++) {
        const InlineScope *scope = body_scope(body, i);
        GByteArray *out = rows_add(&rows);
        put_u4(out, scope->method_ref.number);
        put_spot(out, scope->call ? op_spot(scope->call) : (SourceSpot){0});
        put_u2(out, scope->call ? scope->labels[0]->address : 0);
        put_u2(out, scope->end->address);
    }
    return rows;
}

static Rows list_allocations(const Body *body) {
    Rows rows = rows_new();
    for (uint32_t i = 0; i < body->allocations->len; i++) {
        const Allocation *allocation = body_allocation(body, i);
        if (op_is_gone(allocation->op) && !allocation->is_replaced) continue;
        GByteArray *out = rows_add(&rows);
        put_spot(out, op_spot(allocation->op));
        put_u2(out, allocation->verdict.reason);
        put_spot(out, allocation->verdict.decider);
        put_u2(out, allocation->first_slot);
        put_u2(out, allocation->slot_count);
    }
    return rows;
}

static Rows list_guards(const Body *body) {
    Rows rows = rows_new();
    for (const Op *op = body->first; op; op = op->next) {
        if (!op->guard) continue;
        put_u2(rows_add(&rows), op->address);
        put_u2(rows.bytes, op->guard->callee->number);
        put_u2(rows.bytes, op->guard->guess.kind);
    }
    return rows;
}

static GByteArray *write_provenance(const Assembly *assembly) {
    Body *body = assembly->body;
    Rows instructions = rows_new(), constants = rows_new(), remarks = rows_new();
    for (const Op *op = body->first; op; op = op->next) {
        if (op_is_gone(op)) continue;
        put_spot(rows_add(&instructions), op_spot(op));
        if (opcode_is_invoke(op->code.general) && op->refusal >= 0)
            body_remark(body, op, (RemarkKind)op->refusal);
    }
    for (uint32_t i = 0; i < assembly->pool->origins->len; i++)
        put_spot(rows_add(&constants), g_array_index(assembly->pool->origins, SourceSpot, i));
    for (uint32_t i = 0; i < body->remarks->len; i++) {
        put_spot(rows_add(&remarks), g_array_index(body->remarks, OptimiserRemark, i).spot);
        put_u2(remarks.bytes, g_array_index(body->remarks, OptimiserRemark, i).kind);
    }
    GByteArray *out = g_byte_array_new();
    put_u2(out, (uint32_t)(body->loop_pc + 1));
    put_rows(out, list_scopes(body));
    put_rows(out, instructions);
    put_rows(out, constants);
    put_rows(out, list_allocations(body));
    put_rows(out, remarks);
    put_rows(out, list_guards(body));
    return out;
}

/* ---- The file ---- */

static Rows list_methods(Assembly *assembly, const GByteArray *instructions) {
    const Body *body = assembly->body;
    const Member *original = body_scope(body, 0)->method_ref.member;
    Rows methods = rows_new(), attributes = rows_new();
    GByteArray *out = rows_add(&methods);
    put_u2(out, original->access | (body->is_static ? ACC_STATIC : 0));
    put_u2(out, pool_text(assembly->pool, original->name));
    put_u2(out, pool_text(assembly->pool, body->descriptor));
    add_attribute(assembly->pool, &attributes, "Code", write_code(assembly, instructions));
    put_rows(out, attributes);
    return methods;
}

/* The provenance lists the whole pool, so it comes last, and its own name first. */
static Rows list_attributes(Assembly *assembly, const ClassFile *original) {
    Pool *pool = assembly->pool;
    Rows attributes = rows_new();
    if (original->source_file) {
        GByteArray *name = g_byte_array_new();
        put_u2(name, pool_text(pool, original->source_file));
        add_attribute(pool, &attributes, "SourceFile", name);
    }
    add_table(pool, &attributes, "BootstrapMethods",
              (Rows){g_byte_array_ref(pool->bootstraps.bytes), pool->bootstraps.count});
    pool_text(pool, PROVENANCE_ATTRIBUTE);
    add_attribute(pool, &attributes, PROVENANCE_ATTRIBUTE, write_provenance(assembly));
    return attributes;
}

/* The constant pool stands before all else, and is complete only after it. */
GByteArray *assembly_write(Assembly *assembly) {
    const ClassFile *original = body_scope(assembly->body, 0)->method_ref.file;
    Pool *pool = assembly->pool;
    place_locals(assembly);
    g_autoptr(GByteArray) instructions = encode_all(assembly), rest = g_byte_array_new();
    if (!instructions) return NULL;
    put_u2(rest, original->access);
    put_u2(rest, pool_class(pool, original->name));
    put_u2(rest, original->super_name ? pool_class(pool, original->super_name) : 0);
    put_rows(rest, rows_new()); /* no interfaces, */
    put_rows(rest, rows_new()); /* and no fields */
    put_rows(rest, list_methods(assembly, instructions));
    put_rows(rest, list_attributes(assembly, original));
    if (pool->origins->len > UINT16_MAX) return NULL;

    GByteArray *out = g_byte_array_new();
    put_u4(out, MAGIC);
    put_u2(out, 0);
    put_u2(out, original->major_version);
    put_u2(out, pool->origins->len);
    g_byte_array_append(out, pool->entries->data, pool->entries->len);
    return g_byte_array_append(out, rest->data, rest->len);
}
