#include "model/compiler.h"

void model_compiler_init(ModelCompiler *compiler) {
    *compiler = (ModelCompiler){.heat = g_array_new(false, false, sizeof(HeatEvent))};
}

void model_compiler_clear(ModelCompiler *compiler) {
    g_array_unref(compiler->heat);
}

/* ---- Heat ---- */

/* Where it is, or would be. */
static uint32_t index_of(const GArray *heat, MethodId method) {
    uint32_t low = 0, high = heat->len;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (g_array_index(heat, HeatEvent, middle).method < method)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

HeatEvent model_heat(const ModelCompiler *compiler, MethodId method) {
    uint32_t index = index_of(compiler->heat, method);
    HeatEvent found =
        index < compiler->heat->len ? g_array_index(compiler->heat, HeatEvent, index) : (HeatEvent){0};
    return found.method == method ? found : (HeatEvent){0};
}

void model_compiler_fold(ModelCompiler *compiler, const Event *event) {
    if (event->type == EVENT_CODE_CACHE) {
        compiler->is_on = true;
        compiler->cache = event->code_cache;
        return;
    }
    uint32_t index = index_of(compiler->heat, event->heat.method);
    if (model_heat(compiler, event->heat.method).method)
        g_array_index(compiler->heat, HeatEvent, index) = event->heat;
    else
        g_array_insert_val(compiler->heat, index, event->heat);
}

/* ---- Optimised methods ---- */

/* An entry is as resolved as the one that it was copied from. The library's are not told of, and count as
 * resolved. */
static void follow_sources(const ModelMethod *method) {
    const ModelCompiled *compiled = method->compiled;
    const ModelClass *class = compiled->scopes[0]->owner;
    ModelClass *copy = (ModelClass *)method->owner;
    copy->state = class->state;
    copy->mirror = class->mirror;
    for (uint32_t i = 0; i < copy->file->constant_count; i++) {
        SourceSpot spot = compiled->provenance->constants[i];
        const ModelClass *source = compiled->scopes[spot.scope]->owner;
        copy->is_resolved[i] = !source->file || source->is_resolved[spot.at];
        copy->resolved_object[i] = source->file ? source->resolved_object[spot.at] : 0;
    }
}

void compiled_follow_class(ModelMetaspace *metaspace, const ModelClass *class) {
    for (uint32_t i = 0; i < metaspace->compiled->len; i++) {
        const ModelMethod *method = metaspace->compiled->pdata[i];
        bool is_concerned = false;
        for (uint32_t scope = 0; scope < method->compiled->provenance->scope_count; scope++)
            is_concerned |= method->compiled->scopes[scope]->owner == class;
        if (is_concerned) follow_sources(method);
    }
}

void compiled_fold(ModelMetaspace *metaspace, const CompiledEvent *event, Bytes file) {
    Arena *arena = &metaspace->arena;
    g_auto(Error) error = {0};
    const ClassFile *parsed =
        classfile_parse((Bytes){arena_copy(arena, file.data, file.size), file.size}, arena, &error);
    const Provenance *provenance = provenance_read(parsed, arena);
    ModelCompiled *compiled = ARENA_NEW(arena, ModelCompiled, 1);
    *compiled = (ModelCompiled){event->number, event->is_stepped, provenance,
                                ARENA_NEW(arena, const ModelMethod *, provenance->scope_count)};
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        compiled->scopes[i] = id_list_get(metaspace->methods, provenance->scopes[i].routine);

    ModelMethod *method = arena_copy(arena, compiled->scopes[0], sizeof *method);
    ModelClass *owner = arena_copy(arena, method->owner, sizeof *owner);
    owner->file = parsed;
    owner->is_resolved = ARENA_NEW(arena, bool, parsed->constant_count);
    owner->resolved_object = ARENA_NEW(arena, ObjectId, parsed->constant_count);
    method->id = event->id;
    method->owner = owner;
    method->index = 0;
    method->compiled = compiled;
    follow_sources(method);
    id_list_set(metaspace->methods, method->id, method);
    g_ptr_array_add(metaspace->compiled, method);
}
