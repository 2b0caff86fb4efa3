/* Every opcode has its words, even those that javac never writes. Each is put into a made-up method of a
 * made-up class, in a frame that holds the operands it needs. */
#include "model/code/glossary.h"
#include "model/code/listing.h"
#include "model/explain/explanation.h"
#include "model/folding/fold.h"
#include "support/check.h"

enum {
    ENTRY_CLASS = 1,
    ENTRY_FIELD,
    ENTRY_METHOD,
    ENTRY_SITE,
    ENTRY_HANDLE,
    ENTRY_NUMBER,
    PAIR_FIELD,
    PAIR_METHOD,
    TEXT_X,
    TEXT_INT,
    TEXT_SIGNATURE
};
enum { LOCAL_COUNT = 5, MAX_OPERANDS = 8, OPERAND = 6 };

static Constant constants[] = {
    [ENTRY_CLASS] = {CONSTANT_CLASS, .text = "Sample"},
    [ENTRY_FIELD] = {CONSTANT_FIELDREF, ENTRY_CLASS, PAIR_FIELD, {0}},
    [ENTRY_METHOD] = {CONSTANT_METHODREF, ENTRY_CLASS, PAIR_METHOD, {0}},
    [ENTRY_SITE] = {CONSTANT_INVOKE_DYNAMIC, 0, PAIR_METHOD, {0}},
    [ENTRY_HANDLE] = {CONSTANT_METHOD_HANDLE, REF_INVOKE_STATIC, ENTRY_METHOD, {0}},
    [ENTRY_NUMBER] = {CONSTANT_INTEGER, .bits = 123456},
    [PAIR_FIELD] = {CONSTANT_NAME_AND_TYPE, TEXT_X, TEXT_INT, {0}},
    [PAIR_METHOD] = {CONSTANT_NAME_AND_TYPE, TEXT_X, TEXT_SIGNATURE, {0}},
    [TEXT_X] = {CONSTANT_UTF8, .text = "x"},
    [TEXT_INT] = {CONSTANT_UTF8, .text = "I"},
    [TEXT_SIGNATURE] = {CONSTANT_UTF8, .text = "(I)I"},
};

typedef struct {
    uint8_t bytes[32];
    Code code;
    Member method;
    BootstrapMethod bootstrap;
    ClassFile file;
    bool is_resolved[G_N_ELEMENTS(constants)];
    ObjectId resolved_objects[G_N_ELEMENTS(constants)];
    Model *model;
} Sample;

static void write_instruction(Opcode opcode, uint8_t *bytes) {
    static const uint8_t operands[][3] = {
        [OPERANDS_BYTE] = {100},
        [OPERANDS_SHORT] = {1, 0},
        [OPERANDS_INCREMENT] = {0, 1},
        [OPERANDS_BRANCH] = {0, 9},
        [OPERANDS_ARRAY_TYPE] = {10},
        [OPERANDS_WIDE] = {OP_iinc},
        [OPERANDS_CONSTANT_BYTE] = {ENTRY_NUMBER},
        [OPERANDS_CONSTANT] = {0, ENTRY_NUMBER},
        [OPERANDS_FIELD] = {0, ENTRY_FIELD},
        [OPERANDS_METHOD] = {0, ENTRY_METHOD},
        [OPERANDS_INTERFACE_METHOD] = {0, ENTRY_METHOD},
        [OPERANDS_CALL_SITE] = {0, ENTRY_SITE},
        [OPERANDS_CLASS] = {0, ENTRY_CLASS},
        [OPERANDS_DIMENSIONS] = {0, ENTRY_CLASS, 2},
    };
    bytes[0] = opcode;
    memcpy(bytes + 1, operands[opcode_info[opcode].operands], sizeof *operands);
}

#define TAIL(text) \
    { (const uint8_t *)(text), sizeof(text) }

static void describe_class(Sample *sample) {
    const Event events[] = {
        {EVENT_LOADER, TAIL("app"), .loader = {.id = 1, .kind = LOADER_APP}},
        {EVENT_CLASS, TAIL("Sample"), .class = {.id = 1, .loader = 1, .instance_size = 16, .is_user = true}},
        {EVENT_METHOD, TAIL("x\0(I)I"), .method = {.id = 1, .class_id = 1, .access = ACC_STATIC}},
        {EVENT_THREAD, TAIL("main"), .thread = {.id = 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) model_fold(sample->model, &events[i]);
    ModelClass *class = id_list_get(sample->model->metaspace.classes, 1);
    class->file = &sample->file;
    class->state = CLASS_INITIALIZED;
    class->is_resolved = sample->is_resolved;
    class->resolved_object = sample->resolved_objects;
}

/* Operands count up from OPERAND, and references are null. */
static void push_frame(Sample *sample) {
    Bytecode instruction = bytecode_at(&sample->code, 0);
    g_autofree char *effect = bytecode_stack_effect(&sample->file, &instruction);
    uint64_t slots[2 * (LOCAL_COUNT + MAX_OPERANDS)] = {0};
    uint8_t types[LOCAL_COUNT + MAX_OPERANDS] = {SLOT_INT, SLOT_INT, SLOT_INT, SLOT_INT};
    uint16_t count = LOCAL_COUNT;
    for (int i = 0; effect[i] != '>'; count += descriptor_slots(effect[i++])) {
        SlotType type = types[count] = descriptor_slot_type(effect[i]);
        bool is_real = type == SLOT_FLOAT || type == SLOT_DOUBLE;
        slots[count] = type == SLOT_REF ? 0
                       : is_real        ? value_of_real(type, OPERAND + i).bits
                                        : (uint64_t)OPERAND + i;
    }
    memcpy(slots + count, types, count);
    FrameEvent frame = {.thread = 1,
                        .method = 1,
                        .local_count = LOCAL_COUNT,
                        .operand_count = count - LOCAL_COUNT,
                        .is_stepped = true};
    model_fold(sample->model,
               &(Event){EVENT_FRAME, {(const uint8_t *)slots, count * (sizeof *slots + 1)}, .frame = frame});
    model_fold(sample->model, &(Event){.type = EVENT_INSTRUCTION, .step = {0, 1}});
}

static Explanation *explain(Opcode opcode) {
    g_autoptr(Model) model = model_new();
    Sample sample = {
        .code = {.bytes = {sample.bytes, sizeof sample.bytes}},
        .method = {.name = "x", .descriptor = "(I)I", .code = &sample.code},
        .bootstrap = {.handle = ENTRY_HANDLE},
        .file = {.name = "Sample",
                 .constants = constants,
                 .constant_count = G_N_ELEMENTS(constants),
                 .methods = &sample.method,
                 .method_count = 1,
                 .bootstraps = &sample.bootstrap,
                 .bootstrap_count = 1},
        .model = model,
    };
    write_instruction(opcode, sample.bytes);
    describe_class(&sample);
    push_frame(&sample);
    g_auto(ListingLine) line = listing_line(&sample.file, &sample.code, 0);
    assert_contains(line.mnemonic, opcode_info[opcode].name);
    return explanation_new(model);
}

TEST(every_opcode_is_explained) {
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        g_autoptr(Explanation) explanation = explain(opcode);
        if (!g_str_has_suffix(explanation->sentence, "."))
            fail_msg("%s is not explained", opcode_info[opcode].name);
        assert_string_equal(explanation->badge, opcode_info[opcode == OP_wide ? OP_iinc : opcode].name);
        assert_true(g_str_has_suffix(glossary_opcode(opcode), "."));
    }
}

TEST(sentences_hold_the_real_values) {
    static const struct {
        Opcode opcode;
        const char *part;
    } cases[] = {
        {OP_imul, "Pops 6 and 7 from the operand stack, multiplies them, and pushes 42."},
        {OP_lshl, "pushes 768"},
        {OP_idiv, "pushes 0. Integer division drops the remainder."},
        {OP_fdiv, "pushes 0.85714287"},
        {OP_dcmpg, "6.0 < 7.0, so it pushes -1"},
        {OP_if_icmplt, "6 < 7: that is true, so it jumps to pc 9"},
        {OP_ifeq, "6 == 0: that is false"},
        {OP_swap, "Swaps 6 and 7"},
        {OP_dup2_x1, "Copies 7 and 8 from the top of the operand stack, and puts the copy under 6."},
        {OP_jsr, "return address 3"},
        {OP_ldc_w, "123456"},
        {OP_newarray, "int[6] (40 B)"},
        {OP_getfield, "NullPointerException"},
        {OP_invokestatic, "First its symbolic reference is resolved."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Explanation) explanation = explain(cases[i].opcode);
        assert_contains(explanation->sentence, cases[i].part);
    }
}

TEST(a_short_form_shares_the_glossary_of_its_general_one) {
    assert_string_equal(glossary_opcode(OP_dload_2), glossary_opcode(OP_dload));
    assert_string_equal(glossary_opcode(OP_goto_w), glossary_opcode(OP_goto));
    assert_contains(glossary_opcode(OP_ldc2_w), "a long or a double");
    assert_contains(glossary_opcode(OP_wide), "two-byte");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_is_explained),
        cmocka_unit_test(sentences_hold_the_real_values),
        cmocka_unit_test(a_short_form_shares_the_glossary_of_its_general_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
