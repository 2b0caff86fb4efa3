#include "model/code/versions.h"

#include "classfile/modified_utf8.h"
#include "model/state/spelling.h"

const ModelMethod *model_newest_version(const Model *model, const ModelMethod *original) {
    const GPtrArray *versions = model->metaspace.compiled;
    for (uint32_t i = versions->len; i-- > 0;) {
        const ModelMethod *version = versions->pdata[i];
        if (version->compiled->is_stepped && model_original(version) == original &&
            !model_invalidation(model, version))
            return version;
    }
    return NULL;
}

const ModelMethod *model_version_on_show(const Model *model) {
    const ModelFrame *frame = model_current_frame(model);
    if (!frame || !model_method_code(frame->method)) return NULL;
    return frame->method->compiled ? frame->method : model_newest_version(model, frame->method);
}

const ModelMethod *model_version_of_step(const Model *model) {
    if (!model_is_at(model, EVENT_COMPILE)) return NULL;
    return id_list_get(model->metaspace.methods, model->current.compile.method);
}

bool model_version_is_listed(const Model *model, const ModelMethod *version) {
    return version->compiled->is_stepped && model_class(model, version->owner->id);
}

const ModelMethod *model_heated_method(const Model *model, HeatEvent heat) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, heat.method);
    return method && model_class(model, method->owner->id) ? method : NULL;
}

/* ---- Lines ---- */

static bool share_source_file(const ModelClass *a, const ModelClass *b) {
    const char *dot = strrchr(a->name, '.'), *other_dot = strrchr(b->name, '.');
    size_t package = dot ? (size_t)(dot - a->name) : 0;
    return g_strcmp0(a->file->source_file, b->file->source_file) == 0 &&
           package == (other_dot ? (size_t)(other_dot - b->name) : 0) &&
           strncmp(a->name, b->name, package) == 0;
}

/* -1 for a spot in another file. */
static int line_of_spot(const ModelMethod *version, SourceSpot spot) {
    const ModelMethod *source = version->compiled->scopes[spot.scope];
    const Code *code = model_method_code(source);
    const ModelClass *own = model_original(version)->owner;
    return code && own->file && share_source_file(source->owner, own) ? code_line_at(code, spot.at) : -1;
}

/* From the innermost call out, the first line that is `wanted`; with 0, any. */
static int find_line(const ModelMethod *method, uint32_t pc, int wanted) {
    if (!method->compiled) return code_line_at(model_method_code(method), pc);
    for (SourceSpot spot = version_origin(method, pc);;
         spot = version_provenance(method)->scopes[spot.scope].call) {
        int line = line_of_spot(method, spot);
        if (!spot.scope || (line >= 0 && (!wanted || line == wanted))) return line;
    }
}

int method_innermost_line(const ModelMethod *method, uint32_t pc) {
    return find_line(method, pc, 0);
}

bool method_is_on_line(const ModelMethod *method, uint32_t pc, int line) {
    return find_line(method, pc, line) == line;
}

/* ---- Decisions ---- */

static bool is_same_spot(SourceSpot a, SourceSpot b) {
    return a.scope == b.scope && a.at == b.at;
}

uint16_t version_original_pc(const ModelMethod *version, uint32_t pc) {
    uint16_t original = 0;
    provenance_spot_in(version_provenance(version), version_origin(version, pc), 0, &original);
    return original;
}

uint32_t version_scope_of_call(const ModelMethod *version, SourceSpot call) {
    const Provenance *provenance = version_provenance(version);
    for (uint32_t scope = 1; scope < provenance->scope_count; scope++)
        if (is_same_spot(provenance->scopes[scope].call, call)) return scope;
    return 0;
}

const JudgedAllocation *version_allocation_at(const ModelMethod *version, SourceSpot spot) {
    const Provenance *provenance = version_provenance(version);
    for (uint32_t i = 0; i < provenance->allocation_count; i++)
        if (is_same_spot(provenance->allocations[i].spot, spot)) return &provenance->allocations[i];
    return NULL;
}

static const OptimiserRemark *find_remark(const ModelMethod *version, SourceSpot spot, bool is_about_lock) {
    const Provenance *provenance = version_provenance(version);
    for (uint32_t i = 0; i < provenance->remark_count; i++) {
        const OptimiserRemark *remark = &provenance->remarks[i];
        if (is_same_spot(remark->spot, spot) && (remark->kind == REMARK_LOCK_REMOVED) == is_about_lock)
            return remark;
    }
    return NULL;
}

const OptimiserRemark *version_refusal_at(const ModelMethod *version, SourceSpot call) {
    return find_remark(version, call, false);
}

bool version_has_removed_lock(const ModelMethod *version, SourceSpot spot) {
    return find_remark(version, spot, true) != NULL;
}

/* Each lock has one monitorenter or one call, but any number of exits. The library's code is not at hand, so
 * only its synchronized calls are known. */
uint32_t version_count_removed_locks(const ModelMethod *version) {
    const Provenance *provenance = version_provenance(version);
    uint32_t count = 0;
    for (uint32_t i = 0; i < provenance->remark_count; i++) {
        SourceSpot spot = provenance->remarks[i].spot;
        const Code *code = model_method_code(version->compiled->scopes[spot.scope]);
        count +=
            provenance->remarks[i].kind == REMARK_LOCK_REMOVED &&
            (version_scope_of_call(version, spot) || (code && code->bytes.data[spot.at] == OP_monitorenter));
    }
    return count;
}

const JudgedAllocation *version_object_in_slot(const ModelMethod *version, uint32_t slot) {
    const Provenance *provenance = version_provenance(version);
    for (uint32_t i = 0; i < provenance->allocation_count; i++) {
        const JudgedAllocation *object = &provenance->allocations[i];
        if (slot >= object->first_slot && slot < (uint32_t)object->first_slot + object->slot_count)
            return object;
    }
    return NULL;
}

/* ---- Names ---- */

char *version_allocated_type(const ModelMethod *version, const JudgedAllocation *allocation) {
    const ModelMethod *maker = version->compiled->scopes[allocation->spot.scope];
    const Code *code = model_method_code(maker);
    if (!code) return NULL;
    Bytecode made = bytecode_at(code, allocation->spot.at);
    if (made.opcode == OP_newarray) return spell_type((char[]){'[', (char)made.value, '\0'});
    g_autofree char *class = spell_class_name(maker->owner->file->constants[made.index].text);
    return g_strconcat(class, made.opcode == OP_anewarray ? "[]" : "", NULL);
}

char *version_object_name(const ModelMethod *version, const JudgedAllocation *object) {
    const LocalVariable *field =
        object->slot_count ? code_variable_at(model_method_code(version), object->first_slot, 0) : NULL;
    if (!field) return version_allocated_type(version, object);
    char *name = modified_utf8_to_utf8(field->name);
    name[strcspn(name, ".[")] = '\0';
    return name;
}

/* ---- Coverage ---- */

typedef struct {
    const ModelMethod *version;
    InstructionTest *test;
    const void *context;
    SourceSpot *found;
    bool has_found;
} Finder;

static void try_spot(void *context, SourceSpot spot, G_GNUC_UNUSED int32_t previous) {
    Finder *finder = context;
    if (finder->has_found ||
        !finder->test(finder->context, finder->version->compiled->scopes[spot.scope], spot.at))
        return;
    finder->has_found = true;
    *finder->found = spot;
}

bool version_finds_covered(const ModelMethod *version, uint32_t pc, InstructionTest *test,
                           const void *context, SourceSpot *found) {
    const Provenance *provenance = version_provenance(version);
    g_autofree const Code **originals = g_new(const Code *, provenance->scope_count);
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        originals[i] = model_method_code(version->compiled->scopes[i]);
    OptimisedCode optimised = {model_method_code(version), provenance, originals};
    Finder finder = {version, test, context, found, false};
    coverage_visit(&optimised, coverage_pc_above(optimised.code, pc), pc, try_spot, &finder);
    return finder.has_found;
}
