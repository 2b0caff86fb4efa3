/* Mixed mode. An optimised method brings a class file of its own, whose provenance points into other methods.
 */
#include "classfile/bytecode.h"
#include "model/validation/rules.h"

typedef struct {
    Validator *validator;
    const Provenance *provenance;
} Sources;

static const ModelMethod *method_of(const Sources *sources, uint32_t scope) {
    return id_list_get(sources->validator->model->metaspace.methods,
                       sources->provenance->scopes[scope].routine);
}

/* Nobody looks into a method whose code is not known. */
static bool is_instruction(const Sources *sources, SourceSpot spot) {
    const ModelMethod *method = method_of(sources, spot.scope);
    return pc_fits_file(sources->validator, method, method->owner->file, spot.at);
}

static bool is_allocation(const Sources *sources, SourceSpot spot) {
    const Code *code = model_method_code(method_of(sources, spot.scope));
    if (!code || !is_instruction(sources, spot)) return !code;
    Opcode opcode = bytecode_at(code, spot.at).opcode;
    return opcode == OP_new || opcode == OP_newarray || opcode == OP_anewarray || opcode == OP_multianewarray;
}

static bool is_constant(const Sources *sources, SourceSpot spot) {
    const ClassFile *file = method_of(sources, spot.scope)->owner->file;
    return !file || spot.at < file->constant_count;
}

/* A scope comes after that of its call. */
static bool scopes_are_sound(const Sources *sources) {
    for (uint32_t i = 0; i < sources->provenance->scope_count; i++) {
        const ModelMethod *method = method_of(sources, i);
        if (!method || method->compiled || !is_still_loaded(sources->validator->model, method->owner) ||
            !is_instruction(sources, sources->provenance->scopes[i].call))
            return false;
    }
    return true;
}

static bool spots_are_sound(const Sources *sources, const ClassFile *file) {
    const Provenance *provenance = sources->provenance;
    bool is_sound = is_instruction(sources, (SourceSpot){0, (uint16_t)MAX(provenance->loop_pc, 0)});
    for (uint32_t pc = 0; is_sound && pc < file->methods->code->bytes.size; pc++)
        is_sound = is_instruction(sources, provenance->instructions[pc]);
    for (uint32_t i = 0; is_sound && i < file->constant_count; i++)
        is_sound = is_constant(sources, provenance->constants[i]);
    for (uint32_t i = 0; is_sound && i < provenance->allocation_count; i++) {
        const JudgedAllocation *allocation = &provenance->allocations[i];
        is_sound =
            is_allocation(sources, allocation->spot) && is_instruction(sources, allocation->verdict.decider);
    }
    for (uint32_t i = 0; is_sound && i < provenance->remark_count; i++)
        is_sound = is_instruction(sources, provenance->remarks[i].spot);
    return is_sound;
}

static bool compiled_is_sound(Validator *validator, MethodId id, Bytes bytes) {
    const GPtrArray *methods = validator->model->metaspace.methods;
    g_auto(Arena) arena = {0}, flow = {0};
    g_auto(Error) error = {0};
    const ClassFile *file = classfile_parse(bytes, &arena, &error);
    const Sources sources = {validator, file ? provenance_read(file, &arena) : NULL};
    return sources.provenance && !id_list_get(methods, id) &&
           flow_analyse(file, file->methods, &flow, &error) && scopes_are_sound(&sources) &&
           spots_are_sound(&sources, file) && validator_make_room(validator, methods, id) &&
           validator_charge(validator, bytes.size + 2 * arena.used);
}

bool is_source_of_optimised_code(const Model *model, const ModelClass *class) {
    for (uint32_t i = 0; i < model->metaspace.compiled->len; i++) {
        const ModelCompiled *compiled = ((const ModelMethod *)model->metaspace.compiled->pdata[i])->compiled;
        for (uint32_t scope = 0; scope < compiled->provenance->scope_count; scope++) {
            if (compiled->scopes[scope]->owner == class) return true;
        }
    }
    return false;
}

bool compiler_event_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    const ModelMethod *method;
    switch (event->type) {
    case EVENT_COMPILED: return compiled_is_sound(validator, event->compiled.id, event->tail);
    case EVENT_HEAT:
        method = id_list_get(model->metaspace.methods, event->heat.method);
        return model->compiler.is_on && method && !method->compiled;
    case EVENT_CODE_CACHE: return true;
    default: return false;
    }
}
