#include "vm/compiler/print.h"

#include "vm/compiler/code_cache.h"

enum { INLINING_INDENT = 28, COMMENT_COLUMN = 56 };

static void print(Vm *vm, const GString *text) {
    os_write_console(vm, STREAM_OUT, (Bytes){(const uint8_t *)text->str, text->len});
}

static void append_method(GString *text, const Method *method) {
    g_autofree char *class = class_java_name(method->holder);
    g_string_append_printf(text, "%s::%s", class, method->name);
}

/* ---- Compilations ---- */

/* As HotSpot prints it when it has one compiler: % for a loop, s for synchronized, ! for having handlers. */
static void print_line(Vm *vm, uint32_t number, const Method *method, int32_t loop_pc, const char *remark,
                       const char *detail) {
    if (!vm->options.compiler.prints) return;
    const Code *code = method->member->code;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%7" PRId64 " %4u %c%c%c       ", os_uptime(vm) / NANOSECONDS_PER_MILLISECOND,
                    number, loop_pc == NO_LOOP ? ' ' : '%', method->access & ACC_SYNCHRONIZED ? 's' : ' ',
                    code->handler_count ? '!' : ' ');
    append_method(line, method);
    if (loop_pc != NO_LOOP) g_string_append_printf(line, " @ %d", loop_pc);
    g_string_append_printf(line, " (%zu bytes)%s%s\n", code->bytes.size, remark, detail);
    print(vm, line);
}

void print_compilation(Vm *vm, const Method *original, int32_t loop_pc, const char *failure) {
    print_line(vm, vm->compiler.attempt_count, original, loop_pc, failure ? "   COMPILE SKIPPED: " : "",
               failure ? failure : "");
}

void print_invalidation(Vm *vm, const Method *version) {
    const Compiled *compiled = version->compiled;
    print_line(vm, compiled->number, compiled->scopes[0], compiled->provenance->loop_pc,
               "   made not entrant", "");
}

/* ---- The inlining tree ---- */

static const char *const refusals[REMARK_COUNT] = {
    [REMARK_INLINING_OFF] = "inlining is off",    [REMARK_UNSEEN] = "never executed",
    [REMARK_UNCERTAIN] = "virtual call",          [REMARK_NATIVE] = "native method",
    [REMARK_PINNED] = "needs a frame of its own", [REMARK_TOO_LARGE] = "too big",
    [REMARK_TOO_DEEP] = "inlining too deep",      [REMARK_UNFIT] = "not inlineable",
};

static void append_calls(GString *text, const Compiled *compiled, uint32_t scope, int indent);

static void append_guess(GString *text, const Compiled *compiled, uint32_t scope, int indent) {
    for (uint32_t i = 0; i < compiled->provenance->guard_count; i++) {
        if (compiled->provenance->guards[i].scope != scope) continue;
        const Speculation *speculation = &compiled->speculations[i];
        g_string_append_printf(text, "%*s \\-> %s = %s\n", indent, "",
                               speculation->kind == GUARD_PROFILE ? "TypeProfile" : "ClassHierarchy",
                               speculation->class->name);
    }
}

static void append_inlined(GString *text, const Compiled *compiled, uint32_t scope, int indent) {
    const Method *callee = compiled->scopes[scope];
    g_string_append_printf(text, "%*s@ %u   ", indent, "", compiled->provenance->scopes[scope].call.at);
    append_method(text, callee);
    g_string_append_printf(text, " (%zu bytes)   inline (hot)\n", callee->member->code->bytes.size);
    append_guess(text, compiled, scope, indent);
    append_calls(text, compiled, scope, indent + 2);
}

static void append_refused(GString *text, const Method *caller, const OptimiserRemark *remark, int indent) {
    MemberRef callee =
        classfile_member_ref(caller->file, bytecode_at(caller->member->code, remark->spot.at).index);
    g_string_append_printf(text, "%*s@ %u   ", indent, "", remark->spot.at);
    descriptor_append_class(text, callee.class_name ? callee.class_name : "invokedynamic", true);
    g_string_append_printf(text, "::%s   %s\n", callee.name, refusals[remark->kind]);
}

static void append_calls(GString *text, const Compiled *compiled, uint32_t scope, int indent) {
    const Provenance *provenance = compiled->provenance;
    const Method *caller = compiled->scopes[scope];
    const Code *code = caller->member->code;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc)) {
        if (!opcode_is_invoke(code->bytes.data[pc])) continue;
        for (uint32_t i = scope + 1; i < provenance->scope_count; i++)
            if (provenance->scopes[i].call.scope == scope && provenance->scopes[i].call.at == pc)
                append_inlined(text, compiled, i, indent);
        for (const OptimiserRemark *remark = provenance->remarks;
             remark < provenance->remarks + provenance->remark_count; remark++)
            if (remark->spot.scope == scope && remark->spot.at == pc && refusals[remark->kind])
                append_refused(text, caller, remark, indent);
    }
}

/* ---- The machine code ---- */

#define AS_TEXT(name, text) [name] = (text),
static const char *const notes[NOTE_COUNT] = {MACHINE_NOTES(AS_TEXT)};

static void append_origin(GString *text, const Method *version, uint16_t pc) {
    SourceSpot spot = version->compiled->provenance->instructions[pc];
    const Method *source = version->compiled->scopes[spot.scope];
    g_string_append_printf(text, "*%s - ", opcode_info[bytecode_at(version->member->code, pc).opcode].name);
    append_method(text, source);
    g_string_append_printf(text, "@%u", spot.at);
    int line = code_line_at(source->member->code, spot.at);
    if (line >= 0) g_string_append_printf(text, " (line %d)", line);
}

static void append_instruction(GString *text, const Method *version, const MachineInstruction *instruction,
                               const MachineInstruction *previous) {
    if (instruction->is_cold && !previous->is_cold) g_string_append(text, "[Stub Code]\n");
    size_t start = text->len;
    g_string_append_printf(text, "  0x%04x:   %s", instruction->offset, instruction->text);
    bool is_new_origin = instruction == previous || instruction->pc != previous->pc;
    bool has_note = instruction->note && (is_new_origin || instruction->note != previous->note);
    if (is_new_origin || has_note)
        g_string_append_printf(text, "%*s; ", MAX(COMMENT_COLUMN - (int)(text->len - start), 1), "");
    if (has_note) g_string_append_printf(text, "{%s}%s", notes[instruction->note], is_new_origin ? " " : "");
    if (is_new_origin) append_origin(text, version, instruction->pc);
    g_string_append_c(text, '\n');
}

static void append_assembly(GString *text, Vm *vm, Method *version) {
    g_auto(Arena) arena = {0};
    const MachineListing *listing = code_cache_list(vm, version, &arena);
    g_string_append_printf(text, "\nCompiled method %u ", version->compiled->number);
    append_method(text, version);
    if (!listing) {
        g_string_append_printf(text, ": no machine code, %s.\n",
                               code_cache_processor() ? "as it is too large"
                                                      : "as jvmscope has no back end for this processor");
        return;
    }
    g_string_append_printf(text, " (%u bytes of %s)\n[Entry Point]\n", listing->size, listing->processor);
    for (uint32_t i = 0; i < listing->instruction_count; i++)
        append_instruction(text, version, &listing->instructions[i], &listing->instructions[i - (i > 0)]);
    g_string_append_c(text, '\n');
}

void print_details(Vm *vm, Method *version) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (flags_is_on(vm->flags, "PrintInlining")) append_calls(text, version->compiled, 0, INLINING_INDENT);
    if (flags_is_on(vm->flags, "PrintAssembly")) append_assembly(text, vm, version);
    if (text->len && !vm->options.is_quiet) print(vm, text);
}
