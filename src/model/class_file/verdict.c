#include "model/class_file/verdict.h"

#include "classfile/bytecode.h"
#include "classfile/flow.h"
#include "classfile/modified_utf8.h"
#include "classfile/verify/format.h"
#include "classfile/verify/verifier.h"
#include "model/state/spelling.h"

enum {
    OLDEST_VERSION = 45,
    LONGEST_LINEAGE = 1000, /* classes that have been changed may extend each other */
    MOST_LISTED_OPERANDS = 8,
    MOST_STEPS_SHOWN = 200000,
};

static const char *keep(Arena *arena, char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_free(text);
    return arena_strdup(arena, valid);
}

/* ---- The class hierarchy, without a VM ---- */

typedef struct {
    const ClassFile *file;
    const ClassFinder *finder;
    char *missing;
    const Member *method; /* these three while it is watched */
    Verification *verification;
    uint32_t wanted_step;
} Trial;

static const ClassFile *find(Trial *trial, const char *name) {
    if (!name) return NULL;
    if (g_str_equal(name, trial->file->name)) return trial->file;
    const ClassFile *file = trial->finder->find(trial->finder->context, name);
    if (!file && !trial->missing) trial->missing = g_strdelimit(modified_utf8_to_utf8(name), "/", '.');
    return file;
}

static Answer is_assignable(void *context, const char *name, const char *target_name) {
    const ClassFile *target = find(context, target_name);
    if (target && target->access & ACC_INTERFACE) return ANSWER_YES;
    for (int i = 0; target && name && i < LONGEST_LINEAGE; i++) {
        const ClassFile *class = find(context, name);
        if (!class || class == target) return ANSWER_YES;
        name = class->super_name;
    }
    return target ? ANSWER_NO : ANSWER_YES;
}

static const Member *member_of(const ClassFile *class, MemberRef wanted) {
    bool is_method = *wanted.descriptor == '(';
    const Member *members = is_method ? class->methods : class->fields;
    for (int i = 0; i < (is_method ? class->method_count : class->field_count); i++)
        if (g_str_equal(members[i].name, wanted.name) &&
            g_str_equal(members[i].descriptor, wanted.descriptor))
            return &members[i];
    return NULL;
}

static bool are_in_same_package(const char *name, const char *other) {
    const char *slash = strrchr(name, '/'), *other_slash = strrchr(other, '/');
    size_t length = slash ? (size_t)(slash - name) : 0;
    return length == (other_slash ? (size_t)(other_slash - other) : 0) && strncmp(name, other, length) == 0;
}

static Answer is_foreign_protected(void *context, MemberRef wanted) {
    Trial *trial = context;
    const ClassFile *class = trial->file;
    bool is_inherited = false;
    for (int i = 0; i < LONGEST_LINEAGE && (class = find(trial, class->super_name)); i++) {
        is_inherited |= g_str_equal(class->name, wanted.class_name);
        const Member *member = is_inherited ? member_of(class, wanted) : NULL;
        if (member)
            return member->access & ACC_PROTECTED && !are_in_same_package(class->name, trial->file->name)
                       ? ANSWER_YES
                       : ANSWER_NO;
    }
    return ANSWER_NO;
}

static Hierarchy hierarchy_of(Trial *trial) {
    return (Hierarchy){trial, is_assignable, .is_foreign_protected = is_foreign_protected};
}

/* ---- The whole class ---- */

static void refuse(ClassVerdict *verdict, ClassVerdictKind kind, const char *class, const char *message) {
    verdict->kind = kind;
    verdict->error = keep(&verdict->arena, g_strdup_printf("%s: %s", class, message));
}

static void verify_methods(ClassVerdict *verdict, Trial *trial) {
    const ClassFile *file = trial->file;
    Hierarchy hierarchy = hierarchy_of(trial);
    for (int i = 0; i < file->method_count && !verdict->error; i++) {
        const Member *method = &file->methods[i];
        g_auto(Arena) arena = {0};
        g_auto(Error) error = {0};
        if (!method->code) continue;
        if (!verify_code_tables(file, method, &error))
            refuse(verdict, CLASS_IS_MALFORMED, "ClassFormatError", error.message);
        else if (!flow_analyse(file, method, &arena, &error) ||
                 !verify_method(file, method, &hierarchy, &arena, &error))
            refuse(verdict, CLASS_IS_UNVERIFIABLE, "VerifyError", error.message);
        if (verdict->error) verdict->method = i;
    }
}

ClassVerdict class_verdict_on(Bytes bytes, const ClassFinder *finder) {
    ClassVerdict verdict = {.method = -1};
    g_auto(Error) error = {0};
    Trial trial = {classfile_parse(bytes, &verdict.arena, &error), .finder = finder};
    const ClassFile *file = verdict.file = trial.file;
    if (file && file->access & ACC_MODULE && g_str_equal(file->name, "module-info")) {
        verdict.kind = CLASS_IS_MODULE;
    } else if (!file || (!g_str_equal(file->name, "java/lang/Object") && !verify_format(file, &error))) {
        refuse(&verdict, CLASS_IS_MALFORMED, "ClassFormatError", error.message);
    } else if (file->major_version < OLDEST_VERSION ||
               (finder->newest_version && file->major_version > finder->newest_version)) {
        error_set(&error, _("%s has class file version %u.%u, which this JDK does not run"), file->name,
                  file->major_version, file->minor_version);
        refuse(&verdict, CLASS_IS_MALFORMED, "UnsupportedClassVersionError", error.message);
    } else {
        verify_methods(&verdict, &trial);
    }
    if (trial.missing) verdict.missing = keep(&verdict.arena, trial.missing);
    return verdict;
}

void class_verdict_clear(ClassVerdict *verdict) {
    arena_clear(&verdict->arena);
}

char *class_verdict_sentence(const ClassVerdict *verdict) {
    switch (verdict->kind) {
    case CLASS_IS_MODULE:
        return g_strdup(_("This describes a module. It is no class, so it is neither loaded nor verified."));
    case CLASS_IS_MALFORMED: return g_strdup_printf(_("The parser refuses it with %s"), verdict->error);
    case CLASS_IS_UNVERIFIABLE: return g_strdup_printf(_("The verifier refuses it with %s"), verdict->error);
    default:
        return verdict->missing ? g_strdup_printf(_("The parser and the verifier accept it, if %s is what it "
                                                    "claims. That class was not found."),
                                                  verdict->missing)
                                : g_strdup(_("The parser and the verifier accept it."));
    }
}

/* ---- Step by step ---- */

static FrameTypes types_at(const Trial *trial, const VerifierMoment *moment) {
    Arena *arena = &trial->verification->arena;
    uint32_t locals = trial->method->code->max_locals;
    const char **types = ARENA_NEW(arena, const char *, locals + moment->depth);
    for (uint32_t slot = 0; slot < locals + moment->depth; slot++)
        types[slot] = keep(arena, verifier_slot_text(moment, slot));
    return (FrameTypes){types, types + locals, moment->depth};
}

static char *spell_stack(const Trial *trial, const VerifierMoment *moment) {
    uint32_t first = moment->depth - MIN(moment->depth, MOST_LISTED_OPERANDS);
    GString *text = g_string_new(first ? "…" : "");
    for (uint32_t i = first; i < moment->depth; i++) {
        g_autofree char *type = verifier_slot_text(moment, trial->method->code->max_locals + i);
        if (!g_str_equal(type, "top")) g_string_append_printf(text, "%s%s", text->len ? ", " : "", type);
    }
    return g_string_free(text, false);
}

static void watch(void *context, const VerifierMoment *moment) {
    const Trial *trial = context;
    Verification *verification = trial->verification;
    if (verification->step_count >= MOST_STEPS_SHOWN) return;
    bool is_wanted = verification->step_count == trial->wanted_step;
    if (moment->is_after) {
        if (is_wanted)
            verification->after = moment->has_failed ? verification->before : types_at(trial, moment);
        verification->step_count++;
        return;
    }
    g_array_append_val(verification->pcs, moment->pc);
    verification->is_declared[moment->pc] = moment->is_declared;
    if (is_wanted) verification->before = types_at(trial, moment);
    if (verification->step_count <= trial->wanted_step)
        verification->stacks[moment->pc] = keep(&verification->arena, spell_stack(trial, moment));
}

static char *spell_top(const FrameTypes *types, uint32_t slots) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = types->depth - MIN(slots, types->depth); i < types->depth; i++)
        if (!g_str_equal(types->operands[i], "top"))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", types->operands[i]);
    return g_string_free(text, false);
}

static void add_sentence(GString *text, char *sentence) {
    spell_sentence(text, sentence);
    g_free(sentence);
}

static void tell_effect(GString *text, const Trial *trial, const Bytecode *instruction) {
    const Verification *verification = trial->verification;
    const char *name = opcode_info[instruction->opcode].name;
    StackUse use = bytecode_stack_use(trial->file, instruction);
    g_autofree char *taken = spell_top(&verification->before, use.popped_slots),
                    *left = spell_top(&verification->after, use.pushed_slots);
    add_sentence(text, *taken && *left
                           ? g_strdup_printf(_("%s finds %s on the stack, as it needs, and leaves %s."), name,
                                             taken, left)
                       : *taken ? g_strdup_printf(_("%s finds %s on the stack, as it needs."), name, taken)
                       : *left  ? g_strdup_printf(_("%s leaves %s on the stack."), name, left)
                                : g_strdup_printf(_("%s leaves the stack as it is."), name));
    if (opcode_is_store(instruction->general))
        add_sentence(text, g_strdup_printf(_("Slot %u now holds %s."), instruction->index,
                                           verification->after.locals[instruction->index]));
    if (instruction->opcode == OP_invokespecial &&
        g_str_equal(classfile_member_ref(trial->file, instruction->index).name, "<init>"))
        spell_sentence(text, _("Every copy of the object now counts as initialized."));
    if (bytecode_target_count(instruction) == 0) return;
    spell_sentence(text, trial->file->major_version >= FIRST_WITH_STACK_MAPS
                             ? _("These types fit the stack map frame wherever it jumps.")
                             : _("These types are merged with those known wherever it jumps."));
}

static char *tell_step(const Trial *trial) {
    const Verification *verification = trial->verification;
    bool is_last = verification->step + 1 >= verification->step_count;
    if (is_last && verification->fault)
        return g_strdup_printf(_("The verifier refuses it with %s"), verification->fault);
    Bytecode instruction =
        bytecode_at(trial->method->code, g_array_index(verification->pcs, uint32_t, verification->step));
    GString *text =
        g_string_new(verification->step == 0 ? _("The verifier starts with the types of the parameters.")
                     : verification->is_declared[instruction.pc]
                         ? _("Paths meet here, so the types are those that the StackMapTable declares.")
                         : "");
    tell_effect(text, trial, &instruction);
    if (is_last) spell_sentence(text, _("That was the last instruction: the method is safe to run."));
    return g_string_free(text, false);
}

/* The data flow finds many faults first, but only the verifier can show the types that lead to them. */
static void watch_verifier(Trial *trial) {
    const ClassFile *file = trial->file;
    g_auto(Arena) arena = {0};
    g_auto(Error) error = {0};
    Hierarchy hierarchy = hierarchy_of(trial);
    hierarchy.watch = watch;
    bool has_tables = verify_code_tables(file, trial->method, &error);
    bool has_flow = has_tables && flow_analyse(file, trial->method, &arena, &error);
    bool needs_no_flow =
        has_tables && file->major_version > FIRST_WITH_STACK_MAPS && flow_can_read(file, trial->method->code);
    if ((has_flow || needs_no_flow) && verify_method(file, trial->method, &hierarchy, &arena, &error) &&
        has_flow)
        return;
    trial->verification->fault =
        keep(&trial->verification->arena,
             g_strdup_printf("%s: %s", has_tables ? "VerifyError" : "ClassFormatError", error.message));
}

Verification verification_at(const ClassFile *file, const Member *method, const ClassFinder *finder,
                             uint32_t step) {
    Verification verification = {.pcs = g_array_new(false, false, sizeof(uint32_t)), .step = step};
    verification.stacks = ARENA_NEW(&verification.arena, const char *, method->code->bytes.size);
    verification.is_declared = ARENA_NEW(&verification.arena, bool, method->code->bytes.size);
    Trial trial = {file, finder, NULL, method, &verification, step};
    watch_verifier(&trial);
    g_free(trial.missing);
    uint32_t last = MAX(verification.step_count, 1) - 1;
    if (step > last) {
        verification_clear(&verification);
        return verification_at(file, method, finder, last);
    }
    verification.sentence = keep(&verification.arena, tell_step(&trial));
    return verification;
}

void verification_clear(Verification *verification) {
    g_clear_pointer(&verification->pcs, g_array_unref);
    arena_clear(&verification->arena);
}
