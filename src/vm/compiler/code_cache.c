#include "vm/compiler/code_cache.h"

#include "platform/memory.h"
#include "vm/compiler/backend.h"

/* Code is never freed, since a frame may wait in it. When the cache is full, the interpreter runs what is
 * new. */
#define CACHE_SIZE (240 * MB)

enum { CODE_ALIGNMENT = 32, SAFEPOINT_SPACING = 4, LEAST_STOPS_BEFORE_TRANSLATING = 30, MOST_DOUBLINGS = 16 };

#ifdef __x86_64__
static const Backend *const backend = &x86_64_backend;
#else
static const Backend *const backend = NULL;
#endif

struct CodeCache {
    uint8_t *pages;
    size_t used;
    GPtrArray *safepoints; /* by return address, in steps of SAFEPOINT_SPACING */
    Arena arena;
};

const char *code_cache_processor(void) {
    return backend ? backend->processor : NULL;
}

/* ---- The pages ---- */

/* NULL if there is no room, or the system does not allow it. */
static const uint8_t *add_code(CodeCache *cache, const GByteArray *code) {
    if (!cache->pages || code->len > CACHE_SIZE - cache->used) return NULL;
    uint8_t *start = cache->pages + cache->used;
    if (!pages_write_code(start, (Bytes){code->data, code->len})) return NULL;
    cache->used += align_up(code->len, CODE_ALIGNMENT);
    g_ptr_array_set_size(cache->safepoints, (gint)(cache->used / SAFEPOINT_SPACING + 1));
    return start;
}

static void **safepoint_at(const CodeCache *cache, const uint8_t *return_address) {
    return &cache->safepoints->pdata[(return_address - cache->pages) / SAFEPOINT_SPACING];
}

static bool open_cache(Vm *vm) {
    if (vm->compiler.code_cache) return vm->compiler.code_cache->used > 0;
    CodeCache *cache = vm->compiler.code_cache = g_new(CodeCache, 1);
    *cache = (CodeCache){.pages = pages_reserve(CACHE_SIZE), .safepoints = g_ptr_array_new()};
    g_autoptr(GByteArray) code = g_byte_array_new();
    uint32_t offsets[STUB_COUNT];
    backend->emit_stubs(code, offsets);
    const uint8_t *start = add_code(cache, code);
    for (int i = 0; start && i < STUB_COUNT; i++) vm->compiler.machine.stubs[i] = start + offsets[i];
    return start;
}

void code_cache_free(CodeCache *cache) {
    if (!cache) return;
    pages_release(cache->pages, CACHE_SIZE);
    g_ptr_array_unref(cache->safepoints);
    arena_clear(&cache->arena);
    g_free(cache);
}

/* ---- Entries ---- */

void code_cache_close_entries(const Vm *vm, Method *original) {
    original->machine_entries[MODE_STEPPED] = original->machine_entries[MODE_FOLDED] =
        vm->compiler.machine.stubs[STUB_CALL];
}

void code_cache_prepare_callee(const Vm *vm, Method *method) {
    if (!method->machine_entries[MODE_STEPPED]) code_cache_close_entries(vm, method);
}

static Method *replaced_by(const Method *method) {
    Method *original = method->compiled->scopes[0];
    return original->replacement == method ? original : NULL;
}

/* ---- Translating ---- */

static void emitted_clear(Emitted *emitted) {
    g_clear_pointer(&emitted->bytes, g_byte_array_unref);
    g_clear_pointer(&emitted->annotations, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Emitted, emitted_clear)

static bool generate(Vm *vm, Graph *graph, Emitted *emitted) {
    graph_build(graph, vm);
    if (!registers_allocate(graph)) return false;
    emitted->bytes = g_byte_array_new();
    emitted->annotations = graph->is_listed ? g_array_new(false, false, sizeof(Annotation)) : NULL;
    backend->emit(graph, emitted);
    return true;
}

static Safepoint *safepoint_of(CodeCache *cache, const Graph *graph, const Snapshot *snapshot) {
    Safepoint *safepoint =
        arena_alloc(&cache->arena, sizeof *safepoint + snapshot->count * sizeof(SavedValue));
    *safepoint = (Safepoint){graph->method, snapshot->ip, snapshot->debt, snapshot->ip->operation == DO_LINK,
                             snapshot->count};
    for (uint32_t i = 0; i < snapshot->count; i++) {
        const Node *value = snapshot->values[i].value;
        safepoint->values[i] = (SavedValue){slot_place(graph->method, snapshot->values[i].slot),
                                            value->location,
                                            slot_type_is_wide(value->type),
                                            {.l = value->value}};
    }
    return safepoint;
}

static const Start *starts_of(CodeCache *cache, const Graph *graph) {
    const DecodedMethod *decoded = &graph->method->decoded;
    Start *starts = ARENA_NEW(&cache->arena, Start, decoded->instruction_count);
    for (uint32_t i = 0; i < decoded->instruction_count; i++) {
        const Instruction *ip = &decoded->instructions[i];
        if (graph->starts[i])
            starts[i] = (Start){true, graph->starts[i]->offset,
                                i > 0 && operation_is_call(ip[-1].operation) ? ip[-1].to : 0};
    }
    return starts;
}

static bool install(Vm *vm, Method *method) {
    g_auto(Graph) graph = graph_begin(backend, method, false);
    g_auto(Emitted) emitted = {0};
    if (!open_cache(vm) || !generate(vm, &graph, &emitted)) return false;
    CodeCache *cache = vm->compiler.code_cache;
    const uint8_t *bytes = add_code(cache, emitted.bytes);
    if (!bytes) return false;
    for (const Snapshot *snapshot = graph.snapshots; snapshot; snapshot = snapshot->next)
        if (snapshot->return_offset)
            *safepoint_at(cache, bytes + snapshot->return_offset) = safepoint_of(cache, &graph, snapshot);

    MachineCode *code = method->machine_code;
    *code = (MachineCode){bytes, starts_of(cache, &graph), code->translation_count + 1,
                          LEAST_STOPS_BEFORE_TRANSLATING << MIN(code->translation_count, MOST_DOUBLINGS)};
    Method *original = graph.is_callable ? replaced_by(method) : NULL;
    for (int mode = 0; original && mode < MODE_HOUSEKEEPING; mode++)
        original->machine_entries[mode] = bytes + emitted.entries[mode];
    return true;
}

void code_cache_enrol(Method *method) {
    if (backend) method->machine_code = ARENA_NEW(&method->holder->loader->arena, MachineCode, 1);
}

const Start *code_cache_start(Vm *vm, Method *method, const Instruction *ip) {
    if (!method->machine_code->starts && !install(vm, method)) {
        method->machine_code = NULL;
        return NULL;
    }
    return machine_code_may_start_at(method, ip)
               ? &method->machine_code->starts[ip - method->decoded.instructions]
               : NULL;
}

const Safepoint *code_cache_safepoint(const Vm *vm, const uint8_t *return_address) {
    return *safepoint_at(vm->compiler.code_cache, return_address);
}

void code_cache_discard(Vm *vm, Method *method) {
    if (!method->machine_code || !method->machine_code->starts) return;
    method->machine_code->starts = NULL;
    vm->compiler.machine.discard_count++;
    if (replaced_by(method)) code_cache_close_entries(vm, replaced_by(method));
}

void code_cache_note_outdated(Vm *vm, Method *method) {
    if (method->machine_code && --method->machine_code->stops_until_translated == 0)
        code_cache_discard(vm, method);
}

/* ---- Listing ---- */

static void list_instructions(MachineListing *listing, const Emitted *emitted, Arena *arena) {
    g_autoptr(GArray) instructions = g_array_new(false, false, sizeof(MachineInstruction));
    g_autoptr(GString) text = g_string_new(NULL);
    const Annotation *annotation = (const Annotation *)emitted->annotations->data,
                     *last = annotation + emitted->annotations->len - 1;
    for (uint32_t offset = 0, size; offset < emitted->data_start; offset += size) {
        while (annotation < last && annotation[1].offset <= offset) annotation++;
        size = backend->disassemble((Bytes){emitted->bytes->data, emitted->data_start}, offset,
                                    annotation->offset == offset ? annotation->symbol : NULL,
                                    g_string_truncate(text, 0));
        MachineInstruction instruction = {offset,
                                          annotation->pc,
                                          (uint8_t)size,
                                          annotation->note,
                                          offset >= emitted->cold_start,
                                          arena_strdup(arena, text->str)};
        g_array_append_val(instructions, instruction);
    }
    listing->instruction_count = instructions->len;
    listing->instructions =
        arena_copy(arena, instructions->data, instructions->len * sizeof(MachineInstruction));
}

/* NULL if the value is in the frame. */
static const char *place_of(const Node *mark, const SlotValue *slot) {
    const Node *value = slot->value;
    bool is_live = value->is_used && value->end >= mark->position;
    if (value->op == IR_CONSTANT) return PLACE_CONSTANT;
    if (!is_live) return slot->is_dirty ? PLACE_NOWHERE : NULL;
    return value->location < MOST_REGISTERS ? backend->register_names[value->location] : PLACE_SPILLED;
}

static void list_places(MachineListing *listing, const Graph *graph, Arena *arena) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(SlotPlace));
    for (uint32_t i = 0; i < graph->method->decoded.instruction_count; i++) {
        const Node *mark = graph->marks[i];
        for (uint32_t j = 0; mark && j < mark->snapshot->count; j++) {
            const SlotValue *slot = &mark->snapshot->values[j];
            SlotPlace place = {mark->pc, slot->slot, place_of(mark, slot)};
            if (place.place) g_array_append_val(places, place);
        }
    }
    listing->place_count = places->len;
    listing->places = places->len ? arena_copy(arena, places->data, places->len * sizeof(SlotPlace)) : NULL;
}

const MachineListing *code_cache_list(Vm *vm, Method *method, Arena *arena) {
    if (!backend) return NULL;
    g_auto(Graph) graph = graph_begin(backend, method, true);
    g_auto(Emitted) emitted = {0};
    if (!generate(vm, &graph, &emitted)) return NULL;
    MachineListing *listing = ARENA_NEW(arena, MachineListing, 1);
    *listing = (MachineListing){.processor = backend->processor, .size = emitted.bytes->len};
    list_instructions(listing, &emitted, arena);
    list_places(listing, &graph, arena);
    return listing;
}
