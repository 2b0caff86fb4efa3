#include "model/state/compiler.h"

#include "classfile/reader.h"

void model_compiler_init(ModelCompiler *compiler) {
    *compiler = (ModelCompiler){.heat = g_array_new(false, false, sizeof(HeatEvent)),
                                .machine_codes = g_array_new(false, false, sizeof(ModelMachineCode)),
                                .listings = g_string_new(NULL)};
}

void model_compiler_clear(ModelCompiler *compiler) {
    g_array_unref(compiler->heat);
    g_array_unref(compiler->machine_codes);
    g_string_free(compiler->listings, true);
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

static void fold_heat(ModelCompiler *compiler, HeatEvent heat) {
    uint32_t index = index_of(compiler->heat, heat.method);
    if (model_heat(compiler, heat.method).method)
        g_array_index(compiler->heat, HeatEvent, index) = heat;
    else
        g_array_insert_val(compiler->heat, index, heat);
}

/* ---- Machine code ---- */

ModelMachineCode model_machine_code(const ModelCompiler *compiler, MethodId version) {
    for (uint32_t i = 0; i < compiler->machine_codes->len; i++) {
        ModelMachineCode code = g_array_index(compiler->machine_codes, ModelMachineCode, i);
        if (code.event.method == version) return code;
    }
    return (ModelMachineCode){0};
}

static void forget_machine_code(ModelCompiler *compiler, MethodId version) {
    ModelMachineCode old = model_machine_code(compiler, version);
    if (!old.event.method) return;
    g_string_erase(compiler->listings, (gssize)old.tail_start, (gssize)old.tail_size);
    uint32_t index = compiler->machine_codes->len - 1;
    for (ModelMachineCode *codes = (void *)compiler->machine_codes->data;
         codes[index].event.method != version;)
        codes[index--].tail_start -= old.tail_size;
    g_array_remove_index(compiler->machine_codes, index);
}

static void fold_machine_code(ModelCompiler *compiler, MachineCodeEvent event, Bytes tail) {
    forget_machine_code(compiler, event.method);
    ModelMachineCode code = {event, (uint32_t)compiler->listings->len, (uint32_t)tail.size};
    g_array_append_val(compiler->machine_codes, code);
    g_string_append_len(compiler->listings, (const char *)tail.data, (gssize)tail.size);
}

static const char *read_text(Reader *reader) {
    const char *text = (const char *)reader->rest.data;
    size_t length = reader->rest.size ? strnlen(text, reader->rest.size) : 0;
    bool is_text = length && g_utf8_validate_len(text, length, NULL);
    read_bytes(reader, is_text ? length + 1 : SIZE_MAX);
    return text;
}

/* A count that the rest cannot hold is an overrun at once, before anything is allocated for it. */
static uint32_t read_count(Reader *reader) {
    enum { SMALLEST_ITEM = 6 };
    uint32_t count = read_u4(reader);
    if (count > reader->rest.size / SMALLEST_ITEM) read_bytes(reader, SIZE_MAX);
    return reader->is_overrun ? 0 : count;
}

const MachineListing *machine_listing_read(Bytes tail, uint32_t size, Arena *arena) {
    Reader reader = {.rest = tail};
    MachineListing *listing = ARENA_NEW(arena, MachineListing, 1);
    listing->size = size;
    listing->processor = read_text(&reader);
    listing->instruction_count = read_count(&reader);
    listing->instructions = ARENA_NEW(arena, MachineInstruction, listing->instruction_count);
    for (uint32_t i = 0, offset = 0; i < listing->instruction_count; i++) {
        MachineInstruction *instruction = &listing->instructions[i];
        instruction->offset = offset;
        offset += instruction->size = read_u1(&reader);
        instruction->note = read_u1(&reader);
        instruction->is_cold = read_u1(&reader);
        instruction->pc = read_u2(&reader);
        instruction->text = read_text(&reader);
    }
    listing->place_count = read_count(&reader);
    listing->places = ARENA_NEW(arena, SlotPlace, listing->place_count);
    for (uint32_t i = 0; i < listing->place_count; i++) {
        listing->places[i].pc = read_u2(&reader);
        listing->places[i].slot = read_u2(&reader);
        listing->places[i].place = read_text(&reader);
    }
    return reader.is_overrun || reader.rest.size ? NULL : listing;
}

const MachineListing *model_machine_listing(const ModelCompiler *compiler, MethodId version, Arena *arena) {
    ModelMachineCode code = model_machine_code(compiler, version);
    return machine_listing_read(model_machine_tail(compiler, code), code.event.size, arena);
}

const char *machine_place_of(const MachineListing *listing, uint32_t pc, uint32_t slot) {
    for (uint32_t i = 0; i < listing->place_count; i++)
        if (listing->places[i].pc == pc && listing->places[i].slot == slot) return listing->places[i].place;
    return NULL;
}

/* ---- Folding ---- */

void model_compiler_fold(ModelCompiler *compiler, const Event *event) {
    switch (event->type) {
    case EVENT_CODE_CACHE:
        compiler->is_on = true;
        compiler->cache = event->code_cache;
        break;
    case EVENT_HEAT: fold_heat(compiler, event->heat); break;
    case EVENT_MACHINE_CODE: fold_machine_code(compiler, event->machine_code, event->tail); break;
    case EVENT_SAMPLES:
        compiler->samples = (ModelSamples){.stretch_steps = event->samples.stretch_steps,
                                           .count = event->tail.size / sizeof(SampledStretch)};
        if (event->tail.size) memcpy(compiler->samples.stretches, event->tail.data, event->tail.size);
        break;
    default: g_assert_not_reached();
    }
}
