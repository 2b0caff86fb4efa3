#include "model/folding/keyframe.h"

#include "events/packed_objects.h"

#define LONGEST_WRITE (16 * KB)

typedef struct {
    const Model *model;
    void (*listener)(void *context, const Event *event);
    void *context;
} Teller;

static void tell(const Teller *teller, Event event) {
    teller->listener(teller->context, &event);
}

static Bytes tail_of_text(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text) + 1};
}

static void tell_metaspace(const Teller *teller) {
    g_autoptr(Decoder) decoder = decoder_new();
    Bytes story = encoder_bytes(teller->model->metaspace.story);
    for (Event event; decoder_next(decoder, story, &event) == DECODED_EVENT;) tell(teller, event);
}

static void tell_compiler(const Teller *teller, const ModelCompiler *compiler) {
    if (compiler->is_on) tell(teller, (Event){EVENT_CODE_CACHE, .code_cache = compiler->cache});
    for (uint32_t i = 0; i < compiler->heat->len; i++)
        tell(teller, (Event){EVENT_HEAT, .heat = g_array_index(compiler->heat, HeatEvent, i)});
    for (uint32_t i = 0; i < compiler->machine_codes->len; i++) {
        ModelMachineCode code = g_array_index(compiler->machine_codes, ModelMachineCode, i);
        tell(teller,
             (Event){EVENT_MACHINE_CODE, model_machine_tail(compiler, code), .machine_code = code.event});
    }
    const ModelSamples *samples = &compiler->samples;
    Bytes stretches = {(const uint8_t *)samples->stretches, (size_t)samples->count * sizeof(SampledStretch)};
    if (samples->stretch_steps)
        tell(teller, (Event){EVENT_SAMPLES, stretches, .samples = {samples->stretch_steps}});
}

static ALWAYS_INLINE AllocateEvent description_of(const ModelObject *object) {
    return (AllocateEvent){
        object->id,          object->class->id,   object->space,          object->length, object->offset,
        object->size,        object->age,         object->placement,      object->hash,   object->site,
        object->is_inflated, object->is_abridged, object->reference_count};
}

static void tell_object(const Teller *teller, const ModelObject *object) {
    tell(teller, (Event){EVENT_ALLOCATE, .allocate = description_of(object)});
    static const uint8_t zeros[LONGEST_WRITE];
    uint64_t size = object_known_size(object);
    for (uint64_t offset = OBJECT_HEADER_SIZE; offset < size; offset += LONGEST_WRITE) {
        Bytes bytes = {object->bytes + offset, MIN(size - offset, LONGEST_WRITE)};
        if (memcmp(bytes.data, zeros, bytes.size) != 0)
            tell(teller, (Event){EVENT_WRITE, bytes, .write = {object->id, offset}});
    }
}

/* The JDK's objects are not packed, so that they repeat the opening of a recording, and take no room in it.
 */
static void tell_objects(const Teller *teller, const ModelHeap *heap) {
    ObjectPacker packer = {teller->listener, .context = teller->context};
    for (const ModelSpace *space = heap->spaces; space < heap->spaces + SPACE_RUNTIME; space++) {
        for (uint32_t i = 0; i < space->objects->len; i++) {
            const ModelObject *object = objects_read(space->objects, i);
            if (size_can_be_packed(object->size)) {
                AllocateEvent description = description_of(object);
                packed_copy(packer_add(&packer, &description), object->bytes + OBJECT_HEADER_SIZE,
                            object->size - OBJECT_HEADER_SIZE);
            } else {
                packer_flush(&packer);
                tell_object(teller, object);
            }
        }
    }
    packer_flush(&packer);
    for (const ModelObject *object = NULL; (object = model_heap_next_runtime(heap, object));)
        tell_object(teller, object);
}

static void tell_colour(const Teller *teller, const ModelHeap *heap, CycleColour colour) {
    ObjectId ids[KB];
    Event event = {EVENT_CYCLE, {(const uint8_t *)ids, 0}, .cycle = heap->cycle};
    event.cycle.colour = colour;
    size_t count = 0;
    const ModelObject *object = NULL;
    do {
        object = object_table_next(&heap->objects, object ? object->id : 0);
        if (object && (object->is_marked_by_cycle || object->is_queued) &&
            colour == (object->is_queued ? CYCLE_QUEUED
                       : object->is_grey ? CYCLE_GREY
                                         : CYCLE_BLACK))
            ids[count++] = object->id;
        if (object && count < G_N_ELEMENTS(ids)) continue;
        event.tail.size = count * sizeof *ids;
        tell(teller, event);
        count = 0;
    } while (object);
}

static void tell_heap(const Teller *teller, const ModelHeap *heap) {
    tell(teller, (Event){EVENT_SHAPE, shape_bytes(&heap->shape),
                         .shape = {heap->shape.space_count, heap->region_size}});
    tell(teller, (Event){EVENT_LIMITS, .limits = heap->limits});
    for (SpaceId id = 0; id < SPACE_COUNT; id++) {
        if (id >= heap->shape.space_count && id != SPACE_RUNTIME) continue;
        const ModelSpace *space = &heap->spaces[id];
        tell(teller, (Event){EVENT_SPACE, .space = {id, space->is_from, space->capacity, space->max_capacity,
                                                    space->used}});
        Bytes by_age = {(const uint8_t *)space->summarised_by_age, sizeof space->summarised_by_age};
        if (heap->is_summarised && id != SPACE_RUNTIME)
            tell(teller, (Event){EVENT_SUMMARY, by_age, .summary = {id, space->summarised.count}});
    }
    for (uint32_t i = 0; i < heap->regions->len; i++) {
        const ModelRegion *region = &g_array_index(heap->regions, ModelRegion, i);
        Bytes cards = {(const uint8_t *)region->cards,
                       region_listed_cards(&region->state) * sizeof *region->cards};
        tell(teller, (Event){EVENT_REGION, cards, .region = region->state});
    }
    for (uint32_t i = 0; i < heap->census->len; i++)
        tell(teller, (Event){EVENT_CENSUS, .census = g_array_index(heap->census, CensusEvent, i)});
    tell_objects(teller, heap);
    for (CycleColour colour = CYCLE_BLACK; heap->cycle.is_running && colour <= CYCLE_QUEUED; colour++)
        tell_colour(teller, heap, colour);
    for (uint32_t i = 0; i < heap->roots->len; i++) {
        RootEvent root = g_array_index(heap->roots, RootEvent, i);
        if (root.object) tell(teller, (Event){EVENT_ROOT, .root = root});
    }
    if (heap->cards->len)
        tell(teller, (Event){EVENT_CARDS, {heap->cards->data, heap->cards->len}, .cards = {0}});
    for (uint32_t i = 0; i < heap->pooled->len; i++) {
        ObjectId id = ((const ModelObject *)heap->pooled->pdata[i])->id;
        tell(teller, (Event){EVENT_POOLED, {(const uint8_t *)&id, sizeof id}, .pooled = {1}});
    }
    for (uint32_t i = 0; i < heap->native_blocks->len; i++)
        tell(teller, (Event){EVENT_NATIVE_BLOCK,
                             .native_block = g_array_index(heap->native_blocks, NativeBlockEvent, i)});
}

static void tell_thread(const Teller *teller, const ModelThread *thread) {
    tell(teller, (Event){EVENT_THREAD, tail_of_text(thread->name),
                         .thread = {thread->id, thread->object, thread->state, thread->is_daemon,
                                    thread->is_system, thread->awaited}});
    for (const ModelFrame *frame = thread->frames; frame && frame < thread->frames + thread->depth; frame++) {
        Bytes slots = {(const uint8_t *)frame->slots,
                       (frame->local_count + frame->operand_count) * (sizeof(uint64_t) + 1)};
        tell(teller, (Event){EVENT_FRAME, slots,
                             .frame = {thread->id, frame->depth, frame->method->id, frame->pc,
                                       frame->local_count, frame->operand_count, frame->is_stepped}});
    }
    Bytes held = {(const uint8_t *)thread->held->data, thread->held->len * sizeof(ObjectId)};
    tell(teller, (Event){EVENT_HELD, held, .held = {thread->id}});
}

static void tell_threads(const Teller *teller, const Model *model) {
    for (ThreadId id = 0; id < model->threads->len; id++) {
        if (model_thread(model, id)) tell_thread(teller, model_thread(model, id));
    }
    for (uint32_t i = 0; i < model->heap.tlabs->len; i++)
        tell(teller, (Event){EVENT_TLAB, .tlab = g_array_index(model->heap.tlabs, TlabEvent, i)});
    g_autoptr(GList) monitors = g_hash_table_get_values(model->monitors);
    for (const GList *link = monitors; link; link = link->next)
        tell(teller, (Event){EVENT_MONITOR, .monitor = *(const MonitorEvent *)link->data});
}

static Bytes tail_of_versions(const void *versions, size_t count) {
    return (Bytes){versions, count * sizeof(Version)};
}

static void tell_memory(const Teller *teller, const ModelMemory *memory) {
    if (memory->state.model || memory->state.search)
        tell(teller, (Event){EVENT_MEMORY, .memory = memory->state});
    for (uint32_t i = 0; i < memory->histories->len; i++) {
        const WriteHistory *history = memory_history_at(memory, i);
        tell(teller,
             (Event){EVENT_VERSIONS, tail_of_versions(history->versions.items, history->versions.count),
                     .versions = history->location});
    }
    for (uint32_t i = 0; i < memory->actions->len; i++)
        tell(teller, (Event){EVENT_ACTION, .action = *memory_action(memory, i)});
    for (uint32_t i = 0; i < memory->races->len; i++) {
        const ModelRace *race = memory_race(memory, i);
        tell(teller, (Event){EVENT_RACE, memory_race_names(memory, race), .race = race->event});
    }
}

bool model_can_be_told(const Model *model) {
    bool is_at_rest = model->phase == MODEL_AT_STEP || model->phase == MODEL_ENDED;
    return model->collecting.is_active ? model_is_at(model, EVENT_GC_BEGIN) : is_at_rest;
}

void model_tell(const Model *model, void (*listener)(void *context, const Event *event), void *context) {
    assert(model_can_be_told(model));
    const Teller teller = {model, listener, context};
    bool is_unpaused = model->phase == MODEL_AT_STEP && event_is_unpaused(model->current.type);
    tell(&teller,
         (Event){EVENT_KEYFRAME, .keyframe = {model->step, model->mark_layout, model->heap.next_object,
                                              model->timeline.unpaused_steps - is_unpaused}});
    tell_metaspace(&teller);
    tell_compiler(&teller, &model->compiler);
    tell_heap(&teller, &model->heap);
    tell_threads(&teller, model);
    tell_memory(&teller, &model->memory);

    Event last = model->phase == MODEL_ENDED ? (Event){EVENT_END, .end = model->end} : model->current;
    if (last.type == EVENT_CLASS_STAGE) last.tail = tail_of_text(model->stage_class);
    if (last.type == EVENT_READ)
        last.tail = tail_of_versions(model->memory.choices->data, model->memory.choices->len);
    tell(&teller, last);
}
