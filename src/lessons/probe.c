#include "lessons/probe.h"

#include "model/code/listing.h"
#include "model/code/versions.h"
#include "model/explain/textbook.h"
#include "model/heap/colours.h"
#include "model/heap/cost.h"
#include "model/heap/hold.h"
#include "model/heap/object_layout.h"
#include "model/heap/regions.h"
#include "model/heap/roots.h"
#include "model/json/parts.h"
#include "model/state/spelling.h"
#include "model/threads/locks.h"
#include "model/threads/races.h"

/* What the name after a probe's word stands for. */
typedef enum {
    ABOUT_RUN,      /* there is no name */
    ABOUT_THREAD,   /* without a name, the current one */
    ABOUT_FRAME,    /* likewise, and it must have a frame of the program's */
    ABOUT_VARIABLE, /* which may be null, or the number of an object that has been freed */
    ABOUT_OBJECT,
    ABOUT_SPACE,
    ABOUT_CLASS,  /* which need not be loaded */
    ABOUT_METHOD, /* which the probe looks for itself */
} About;

/* Only what the probe is about is filled in. */
typedef struct {
    const Model *model;
    const char *name;
    const ModelThread *thread;
    const ModelFrame *frame;
    Variable variable;
    const ModelObject *object;
    SpaceId space;
    const ModelClass *class;
} Probed;

typedef struct {
    const char *word;
    About about;
    Finding (*ask)(const Probed *probed);
    const char *noun; /* for what it finds, with %s for a name that it needs */
} ProbeKind;

static inline GPtrArray *list_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

#define VERSUS "versus "

enum { MOST_LISTED = 8 };

/* ---- Findings ---- */

void finding_clear(Finding *finding) {
    g_free(finding->text);
    *finding = (Finding){0};
}

const char *finding_text(const Finding *finding) {
    return finding->is_term ? _(finding->text) : finding->text;
}

static Finding found_text(char *text) {
    return (Finding){.text = text};
}

static Finding found_term(const char *term) {
    return (Finding){.text = g_strdup(term), .is_term = true};
}

static Finding found_number(int64_t number) {
    return (Finding){.text = g_strdup_printf("%" PRId64, number), .is_number = true, .number = number};
}

static Finding found_size(uint64_t bytes) {
    return (Finding){.text = spell_size(bytes), .is_number = true, .is_size = true, .number = (int64_t)bytes};
}

/* Joins the strings with commas, and frees the array. */
static Finding found_list(GPtrArray *items, const char *term_for_none) {
    g_autoptr(GPtrArray) owned = items;
    if (items->len == 0) return found_term(term_for_none);
    GString *text = g_string_new(items->pdata[0]);
    for (size_t i = 1; i < MIN(items->len, MOST_LISTED); i++)
        g_string_append_printf(text, ", %s", (char *)items->pdata[i]);
    if (items->len > MOST_LISTED) g_string_append(text, ", …");
    return found_text(g_string_free(text, false));
}

/* ---- The run ---- */

static Finding ask_step(const Probed *probed) {
    static const char *const stages[] = {"ask", "miss", "load", "verify", "prepare", "resolve", "initialize"};
    const Model *model = probed->model;
    if (model->phase == MODEL_ENDED) return found_text(g_strdup("end"));
    if (!model_is_at(model, EVENT_CLASS_STAGE)) return found_text(g_strdup(event_name(model->current.type)));
    return found_text(g_strjoin(" ", stages[model->current.class_stage.stage], model->stage_class, NULL));
}

static Finding ask_console(const Probed *probed) {
    char *text = g_strchomp(g_strdup(probed->model->console.text->str));
    return found_text(g_strdelimit(text, "\n", ' '));
}

static Finding ask_output(const Probed *probed) {
    g_autofree char *text = g_strchomp(g_strdup(probed->model->console.text->str));
    const char *newline = strrchr(text, '\n');
    return *text ? found_text(g_strdup(newline ? newline + 1 : text)) : found_term(N_("nothing"));
}

static Finding ask_exception(const Probed *probed) {
    const Model *model = probed->model;
    const ModelObject *exception =
        model_is_at(model, EVENT_UNWIND) ? model_object(model, model->current.unwind.exception) : NULL;
    return exception ? found_text(spell_object_type(exception)) : found_term(N_("none"));
}

/* ---- Threads ---- */

static Finding ask_thread(const Probed *probed) {
    return found_text(g_strdup(probed->thread->name));
}

static Finding ask_state(const Probed *probed) {
    return found_text(g_strdup(spell_thread_state(probed->thread->state)));
}

static Finding ask_frames(const Probed *probed) {
    return found_number(probed->thread->depth);
}

static Finding ask_pc(const Probed *probed) {
    const ModelFrame *top = model_top_frame(probed->thread);
    return top && !model_frame_is_native(top) ? found_number(top->pc) : found_term(N_("undefined"));
}

static Finding ask_native(const Probed *probed) {
    const ModelFrame *top = model_top_frame(probed->thread);
    return top && model_frame_is_native(top) ? found_text(spell_method(top->method)) : found_term(N_("none"));
}

static Finding ask_owner(const Probed *probed) {
    const MonitorEvent *monitor =
        g_hash_table_lookup(probed->model->monitors, GUINT_TO_POINTER(probed->object->id));
    return monitor ? found_text(g_strdup(model_name_of_thread(probed->model, monitor->owner)))
                   : found_term(N_("none"));
}

static Finding ask_deadlocked(const Probed *probed) {
    g_autoptr(GPtrArray) deadlocks = model_deadlocks(probed->model);
    GPtrArray *names = list_new();
    for (size_t i = 0; i < probed->model->threads->len; i++) {
        const ModelThread *thread = probed->model->threads->pdata[i];
        if (thread && deadlock_of(deadlocks, thread)) g_ptr_array_add(names, g_strdup(thread->name));
    }
    return found_list(names, N_("none"));
}

/* ---- Frames ---- */

static Finding ask_method(const Probed *probed) {
    const ModelMethod *method = probed->frame->method;
    return found_text(g_strjoin(".", method->owner->short_name, method->name, NULL));
}

static Finding ask_line(const Probed *probed) {
    return found_number(model_frame_line(probed->frame));
}

static ListingLine current_line(const ModelFrame *frame) {
    return listing_line(frame->method->owner->file, model_method_code(frame->method), frame->pc);
}

static Finding ask_instruction(const Probed *probed) {
    g_auto(ListingLine) line = current_line(probed->frame);
    return found_text(g_strchomp(g_strjoin(" ", line.mnemonic, line.operands, NULL)));
}

static Finding ask_opcode(const Probed *probed) {
    g_auto(ListingLine) line = current_line(probed->frame);
    return found_text(g_strdup(line.mnemonic));
}

static Finding ask_slots(const Probed *probed) {
    return found_number(probed->frame->local_count);
}

static Finding list_values(const ModelFrame *frame, uint32_t count,
                           Value (*at)(const ModelFrame *, uint32_t)) {
    GPtrArray *values = list_new();
    for (uint32_t slot = 0; slot < count; slot++)
        if (at(frame, slot).type != SLOT_UNSET) g_ptr_array_add(values, spell_value(at(frame, slot)));
    return found_list(values, N_("empty"));
}

static Finding ask_locals(const Probed *probed) {
    return list_values(probed->frame, probed->frame->local_count, model_local);
}

static Finding ask_operands(const Probed *probed) {
    return list_values(probed->frame, probed->frame->operand_count, model_operand);
}

static Finding ask_return_address(const Probed *probed) {
    int pc = probed->frame->depth ? model_frame_resume_pc(probed->frame - 1) : -1;
    return pc < 0 ? found_term(N_("none")) : found_number(pc);
}

/* ---- Variables ---- */

static Finding ask_value(const Probed *probed) {
    Value value = probed->variable.value;
    return (Finding){.text = spell_value(value),
                     .is_number = value.type == SLOT_INT || value.type == SLOT_LONG,
                     .number = value_integer(value)};
}

static Finding ask_position(const Probed *probed) {
    return found_number(probed->variable.place.index);
}

/* ---- The memory model ---- */

static bool is_shared(const Probed *probed) {
    LocationKind kind = probed->variable.place.kind;
    return kind == LOCATION_FIELD || kind == LOCATION_STATIC || kind == LOCATION_ELEMENT;
}

static Finding ask_memory(const Probed *probed) {
    if (!is_shared(probed)) return ask_value(probed);
    SharedVariable variable = shared_variable_of(probed->model, probed->variable.place);
    return ask_value(&(Probed){
        .variable.value = variable_value(&variable, variable_in_memory(probed->model, &variable).value)});
}

static Finding ask_visible(const Probed *probed) {
    if (!is_shared(probed)) return ask_value(probed);
    SharedVariable variable = shared_variable_of(probed->model, probed->variable.place);
    Versions seen = variable_seen_by(probed->model, &variable, probed->model->current.step.thread);
    GPtrArray *values = list_new();
    for (uint32_t i = seen.count; i-- > 0;)
        g_ptr_array_add(values, spell_value(variable_value(&variable, seen.items[i].value)));
    return found_list(values, N_("none"));
}

static Finding ask_buffer(const Probed *probed) {
    g_autoptr(GArray) stores = model_store_buffer(probed->model, probed->thread->id);
    GPtrArray *writes = list_new();
    for (uint32_t i = 0; i < stores->len; i++) {
        const BufferedStore *store = &g_array_index(stores, BufferedStore, i);
        g_ptr_array_add(writes, spell_write(probed->model, &store->variable, &store->version));
    }
    return found_list(writes, N_("empty"));
}

static Finding ask_races(const Probed *probed) {
    g_autoptr(GPtrArray) races = model_distinct_races(probed->model);
    GPtrArray *subjects = list_new();
    for (uint32_t i = 0; i < races->len; i++) {
        g_autofree char *subject = spell_race_subject(probed->model, races->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(subjects, subject, g_str_equal, NULL))
            g_ptr_array_add(subjects, g_steal_pointer(&subject));
    }
    return found_list(subjects, N_("none"));
}

/* ---- Objects ---- */

static char *name_object(const ModelObject *object) {
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object);
    return g_strjoin(" ", id, type, NULL);
}

static Finding found_space(const Model *model, SpaceId space) {
    const HeapShape *shape = &model->heap.shape;
    return found_term(space < shape->space_count ? g_intern_string(shape->spaces[space].name)
                                                 : N_("the runtime region"));
}

static Finding found_absence(const Probed *probed) {
    return value_object(probed->variable.value) ? found_term(N_("freed")) : found_text(g_strdup("null"));
}

static Finding ask_object(const Probed *probed) {
    return found_text(name_object(probed->object));
}

static Finding ask_size(const Probed *probed) {
    return found_size(probed->object->size);
}

static Finding ask_keeps(const Probed *probed) {
    return found_size(model_hold(probed->model, probed->object->id)->kept_bytes);
}

static Finding ask_age(const Probed *probed) {
    return found_number(probed->object->age);
}

static Finding ask_references(const Probed *probed) {
    return found_number(probed->object->reference_count);
}

static Finding ask_address(const Probed *probed) {
    return found_number((int64_t)probed->object->offset);
}

static Finding ask_lock_bits(const Probed *probed) {
    LockBits bits = mark_word_of(probed->model, probed->object).lock;
    return found_text(g_strdup_printf("%u%u", bits >> 1, bits & 1));
}

static Finding ask_space(const Probed *probed) {
    return probed->object ? found_space(probed->model, probed->object->space) : found_absence(probed);
}

/* A static field lies in its class's Class object. */
static Finding ask_holder(const Probed *probed) {
    Location place = probed->variable.place;
    const ModelClass *class = model_class(probed->model, place.class_id);
    const ModelObject *holder = model_object(probed->model, class ? class->mirror : place.object);
    if (!holder) return found_term(N_("none"));
    return found_text(class ? g_strconcat(class->short_name, ".class", NULL) : name_object(holder));
}

static Finding ask_reach(const Probed *probed) {
    static const char *const names[] = {N_("garbage"), N_("weakly reachable"), N_("reachable")};
    return probed->object ? found_term(names[model_reach(probed->model, probed->object)])
                          : found_absence(probed);
}

static Finding ask_reason(const Probed *probed) {
    static const char *const reasons[] = {
        [PLACED_NEW] = N_("new"),
        [PLACED_SURVIVED] = N_("survived"),
        [PLACED_OLD_ENOUGH] = N_("old enough"),
        [PLACED_EARLY] = N_("promoted early"),
        [PLACED_OVERFLOW] = N_("promoted: no room in To"),
        [PLACED_COMPACTED] = N_("moved by a full GC"),
        [PLACED_PRETENURED] = N_("pretenured"),
        [PLACED_TOO_BIG] = N_("bigger than Eden"),
        [PLACED_EDEN_FULL] = N_("Eden was full"),
        [PLACED_STRANDED] = N_("fits nowhere"),
        [PLACED_COPIED] = N_("survived"),
        [PLACED_HUMONGOUS] = N_("humongous"),
        [PLACED_EVACUATED] = N_("moved by a mixed GC"),
        [PLACED_HALF_EDEN] = N_("half of Eden or more"),
    };
    return found_term(reasons[probed->object->placement]);
}

/* ---- Spaces ---- */

static const ModelSpace *asked_space(const Probed *probed) {
    return &probed->model->heap.spaces[probed->space];
}

static Finding ask_name(const Probed *probed) {
    return found_space(probed->model, probed->space);
}

static Finding ask_used(const Probed *probed) {
    return found_size(asked_space(probed)->used);
}

static Finding ask_free(const Probed *probed) {
    return found_size(asked_space(probed)->capacity - asked_space(probed)->used);
}

static Finding ask_jdk(const Probed *probed) {
    return found_size(asked_space(probed)->runtime.bytes);
}

static Finding ask_capacity(const Probed *probed) {
    return found_size(asked_space(probed)->capacity);
}

/* Without those that a collection has just moved away. */
static GPtrArray *objects_in(const Probed *probed) {
    const GPtrArray *listed = asked_space(probed)->objects;
    GPtrArray *objects = g_ptr_array_new();
    for (size_t i = 0; i < listed->len; i++) {
        const ModelObject *object = listed->pdata[i];
        if (object->space == probed->space && !object->is_freed) g_ptr_array_add(objects, listed->pdata[i]);
    }
    return objects;
}

static Finding ask_count(const Probed *probed) {
    g_autoptr(GPtrArray) objects = objects_in(probed);
    return found_number(objects->len);
}

static Finding ask_objects(const Probed *probed) {
    g_autoptr(GPtrArray) objects = objects_in(probed);
    GPtrArray *names = list_new();
    for (size_t i = 0; i < objects->len; i++) g_ptr_array_add(names, name_object(objects->pdata[i]));
    return found_list(names, N_("none"));
}

static Finding ask_garbage(const Probed *probed) {
    return found_size(model_garbage_bytes(probed->model, probed->space));
}

static Finding ask_free_blocks(const Probed *probed) {
    g_auto(FreeMemory) memory = model_free_memory(probed->model);
    return found_number(memory.blocks ? memory.blocks->len : 0);
}

static Finding ask_largest_block(const Probed *probed) {
    g_auto(FreeMemory) memory = model_free_memory(probed->model);
    return found_size(memory.largest);
}

static Finding ask_heap(const Probed *probed) {
    uint64_t capacity = 0;
    for (SpaceId space = 0; space < MOST_SPACES; space++)
        capacity += probed->model->heap.spaces[space].capacity;
    return found_size(capacity);
}

static Finding ask_busy_workers(const Probed *probed) {
    const ModelWorkers *workers = &probed->model->workers;
    int64_t count = 0;
    for (uint32_t i = 0; probed->model->collecting.is_active && i < workers->list->len; i++)
        count += model_worker(workers, i)->act_count > 0;
    return found_number(count);
}

static Finding ask_time_share(const Probed *probed) {
    uint32_t share = probed->model->heap.limits.time_share;
    return (Finding){.text = spell_share(share), .is_number = true, .number = share * 100 / WHOLE_SHARE};
}

static Finding ask_overhead_count(const Probed *probed) {
    return found_number(probed->model->heap.limits.overhead_count);
}

static Finding ask_threshold(const Probed *probed) {
    return found_number(probed->model->heap.limits.tenuring_threshold);
}

static Finding ask_dirty_cards(const Probed *probed) {
    return found_number((int64_t)model_dirty_cards(probed->model, 0, probed->model->heap.cards->len));
}

static Finding ask_tlabs(const Probed *probed) {
    return found_number(probed->model->heap.tlabs->len);
}

static Finding ask_direct(const Probed *probed) {
    const GArray *blocks = probed->model->heap.native_blocks;
    uint64_t bytes = 0;
    for (size_t i = 0; i < blocks->len; i++) bytes += g_array_index(blocks, NativeBlockEvent, i).size;
    return found_size(bytes);
}

/* ---- Collections ---- */

/* The one that is running, or else the last; NULL before the first. */
static const Collection *latest_collection(const Model *model) {
    const GArray *finished = model->timeline.collections;
    if (model->collecting.is_active) return &model->collecting.collection;
    return finished->len ? &g_array_index(finished, CollectedEvent, finished->len - 1).collection : NULL;
}

static Finding ask_collections(const Probed *probed) {
    return found_number(probed->model->timeline.collection_count);
}

/* Its number is in microseconds. */
static Finding found_duration(uint64_t nanoseconds) {
    return (Finding){
        .text = spell_duration(nanoseconds), .is_number = true, .number = (int64_t)nanoseconds / 1000};
}

static Finding ask_last_pause(const Probed *probed) {
    const GArray *pauses = probed->model->timeline.collections;
    return pauses->len ? found_duration(g_array_index(pauses, CollectedEvent, pauses->len - 1).duration)
                       : found_term(N_("none"));
}

static Finding ask_longest_pause(const Probed *probed) {
    return found_duration(model_collector_cost(probed->model).longest_pause);
}

static Finding ask_paused(const Probed *probed) {
    return found_duration(model_collector_cost(probed->model).paused);
}

static Finding ask_work_done(const Probed *probed) {
    return found_duration(model_collector_cost(probed->model).work);
}

static Finding ask_collection(const Probed *probed) {
    const Collection *collection = latest_collection(probed->model);
    if (!collection) return found_term(N_("none"));
    if (collection->kind == COLLECTION_FULL) return found_term(N_("full collection"));
    if (collection->kind == COLLECTION_MIXED) return found_term(N_("mixed collection"));
    return kind_is_young(collection->kind) ? found_term(N_("young collection"))
                                           : found_text(g_strdup(collection_kind_name(collection->kind)));
}

static Finding ask_cause(const Probed *probed) {
    const Collection *collection = latest_collection(probed->model);
    return collection ? found_text(g_strdup(collection_cause_name(collection->cause)))
                      : found_term(N_("none"));
}

static Finding ask_phase(const Probed *probed) {
    const ModelCollection *collecting = &probed->model->collecting;
    if (!collecting->is_active || !collecting->has_phase) return found_term(N_("none"));
    return found_text(g_strdup(json_phase_name(collecting->phase)));
}

/* ---- Regions ---- */

static Finding ask_region(const Probed *probed) {
    const ModelRegion *region =
        model_region_at(&probed->model->heap, (Address){probed->object->space, probed->object->offset});
    return region ? found_number(region->state.index) : found_term(N_("none"));
}

static Finding ask_regions(const Probed *probed) {
    RegionCounts counts = model_region_counts(&probed->model->heap);
    SpaceRole role = model_space_role(&probed->model->heap, probed->space);
    return found_number(role == ROLE_RUNTIME ? 0
                                             : counts.by_kind[role == ROLE_EDEN       ? REGION_EDEN
                                                              : role == ROLE_SURVIVOR ? REGION_SURVIVOR
                                                                                      : REGION_OLD]);
}

static Finding ask_free_regions(const Probed *probed) {
    return found_number(model_region_counts(&probed->model->heap).by_kind[REGION_FREE]);
}

static Finding ask_humongous_regions(const Probed *probed) {
    RegionCounts counts = model_region_counts(&probed->model->heap);
    return found_number(counts.by_kind[REGION_HUMONGOUS] + counts.by_kind[REGION_CONTINUED]);
}

static Finding ask_candidates(const Probed *probed) {
    return found_number(model_region_counts(&probed->model->heap).candidates);
}

static Finding ask_subject_region(const Probed *probed) {
    return model_is_at(probed->model, EVENT_GC_REGION) ? found_number(probed->model->current.gc_region.region)
                                                       : found_term(N_("none"));
}

static Finding ask_colour(const Probed *probed) {
    static const char *const names[] = {N_("none"), N_("white"), N_("grey"), N_("black"), N_("new")};
    if (!probed->object) return found_absence(probed);
    MarkingColour colour = model_colour(probed->model, probed->object);
    if (colour == COLOUR_EXEMPT && model_pause_has_colours(probed->model))
        return found_term(N_("not collected"));
    return found_term(probed->object->is_queued ? N_("queued") : names[colour]);
}

/* ---- Classes, their loaders and metaspace ---- */

static Finding ask_class(const Probed *probed) {
    static const char *const states[] = {N_("loaded"), N_("linked"), N_("initializing"), N_("initialized"),
                                         N_("failed")};
    return found_term(probed->class ? states[probed->class->state] : N_("not loaded"));
}

static Finding ask_loader(const Probed *probed) {
    return probed->class ? found_text(model_loader_name(probed->class->loader)) : found_term(N_("none"));
}

static Finding ask_copies(const Probed *probed) {
    const GPtrArray *classes = probed->model->metaspace.classes;
    int64_t count = 0;
    for (size_t i = 0; probed->class && i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        count += class && g_str_equal(class->name, probed->class->name);
    }
    return found_number(count);
}

static Finding ask_resolved(const Probed *probed) {
    const ModelClass *class = probed->class;
    int64_t count = 0;
    for (size_t i = 0; class && class->file && i < class->file->constant_count; i++)
        count += class->is_resolved[i];
    return found_number(count);
}

static Finding ask_methods(const Probed *probed) {
    return found_number(probed->class && probed->class->file ? probed->class->file->method_count : 0);
}

static Finding ask_asked(const Probed *probed) {
    const Model *model = probed->model;
    const ModelLoader *loader =
        model_is_at(model, EVENT_CLASS_STAGE) ? model_loader(model, model->current.class_stage.loader) : NULL;
    return loader ? found_text(model_loader_name(loader)) : found_term(N_("none"));
}

static Finding ask_metaspace(const Probed *probed) {
    return found_size(probed->model->metaspace.used);
}

/* ---- Mixed mode ---- */

static bool is_named(const ModelMethod *method, const char *name) {
    g_autofree char *own = g_strjoin(".", method->owner->short_name, method->name, NULL);
    return g_str_equal(own, name);
}

/* What the optimiser has last made of the method, or NULL. */
static const Provenance *provenance_of(const Probed *probed) {
    const GPtrArray *methods = probed->model->metaspace.compiled;
    for (size_t i = methods->len; i-- > 0;) {
        const ModelMethod *method = methods->pdata[i];
        if (is_named(method, probed->name)) return method->compiled->provenance;
    }
    return NULL;
}

static Finding ask_code(const Probed *probed) {
    return found_term(probed->frame->method->compiled ? N_("optimised code") : N_("original code"));
}

static Finding ask_calls(const Probed *probed) {
    const GArray *heat = probed->model->compiler.heat;
    for (size_t i = 0; i < heat->len; i++) {
        const HeatEvent *counts = &g_array_index(heat, HeatEvent, i);
        const ModelMethod *method = id_list_get(probed->model->metaspace.methods, counts->method);
        if (method && is_named(method, probed->name)) return found_number(counts->calls);
    }
    return found_number(0);
}

static Finding ask_inlined(const Probed *probed) {
    const Provenance *provenance = provenance_of(probed);
    return provenance ? found_number(provenance->scope_count - 1) : found_term(N_("not optimised"));
}

static Finding ask_escape(const Probed *probed) {
    static const char *const verdicts[] = {N_("no escape"), N_("escapes as an argument"),
                                           N_("escapes globally")};
    const Provenance *provenance = provenance_of(probed);
    if (!provenance) return found_term(N_("not optimised"));
    if (!provenance->allocation_count) return found_term(N_("none"));
    return found_term(verdicts[escape_of(provenance->allocations[0].verdict.reason)]);
}

static Finding ask_bets(const Probed *probed) {
    const Provenance *provenance = provenance_of(probed);
    return provenance ? found_number(provenance->guard_count) : found_term(N_("not optimised"));
}

static Finding ask_not_entrant(const Probed *probed) {
    const GPtrArray *versions = probed->model->metaspace.compiled;
    int64_t count = 0;
    for (size_t i = 0; i < versions->len; i++)
        count += is_named(versions->pdata[i], probed->name) &&
                 model_invalidation(probed->model, versions->pdata[i]);
    return found_number(count);
}

/* In the code on show. Checks and the like have a note, and do not count. */
static Finding ask_machine_code(const Probed *probed) {
    const ModelMethod *version = model_version_on_show(probed->model);
    g_auto(Arena) arena = {0};
    const MachineListing *code =
        version ? model_machine_listing(&probed->model->compiler, version->id, &arena) : NULL;
    if (!code) return found_term(N_("no machine code"));
    int64_t count = 0;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const ModelMethod *source =
            version->compiled->scopes[version_origin(version, code->instructions[i].pc).scope];
        count += !code->instructions[i].note && is_named(source, probed->name);
    }
    return found_number(count);
}

static Finding ask_register(const Probed *probed) {
    const Variable *variable = &probed->variable;
    const ModelFrame *frame =
        variable->place.kind == LOCATION_LOCAL ? &variable->thread->frames[variable->place.depth] : NULL;
    g_auto(Arena) arena = {0};
    const MachineListing *code =
        frame ? model_machine_listing(&probed->model->compiler, frame->method->id, &arena) : NULL;
    const char *place = code ? machine_place_of(code, frame->pc, variable->place.index) : NULL;
    return place ? found_text(g_strdup(place)) : found_term(N_("none"));
}

/* ---- Parsing ---- */

static const ProbeKind kinds[] = {
    {"step", ABOUT_RUN, ask_step, N_("the kind of the next step")},
    {"output", ABOUT_RUN, ask_output, N_("the last line printed")},
    {"console", ABOUT_RUN, ask_console, N_("the output so far")},
    {"exception", ABOUT_RUN, ask_exception, N_("the exception being thrown")},
    {"deadlocked", ABOUT_RUN, ask_deadlocked, N_("the list of deadlocked threads")},
    {"thread", ABOUT_THREAD, ask_thread, N_("the running thread")},
    {"state", ABOUT_THREAD, ask_state, N_("the state")},
    {"frames", ABOUT_THREAD, ask_frames, N_("the number of frames")},
    {"pc", ABOUT_THREAD, ask_pc, N_("the program counter")},
    {"native", ABOUT_THREAD, ask_native, N_("the running native method")},
    {"method", ABOUT_FRAME, ask_method, N_("the running method")},
    {"line", ABOUT_FRAME, ask_line, N_("the current line")},
    {"instruction", ABOUT_FRAME, ask_instruction, N_("the next instruction")},
    {"opcode", ABOUT_FRAME, ask_opcode, N_("the next opcode")},
    {"slots", ABOUT_FRAME, ask_slots, N_("the number of local slots")},
    {"locals", ABOUT_FRAME, ask_locals, N_("the content of the local slots")},
    {"operands", ABOUT_FRAME, ask_operands, N_("the operand stack")},
    {"return-address", ABOUT_FRAME, ask_return_address, N_("the return address")},
    {"value", ABOUT_VARIABLE, ask_value, N_("the value of %s")},
    {"position", ABOUT_VARIABLE, ask_position, N_("the position of %s")},
    {"memory", ABOUT_VARIABLE, ask_memory, N_("the value of %s in main memory")},
    {"visible", ABOUT_VARIABLE, ask_visible, N_("what the running thread may read in %s")},
    {"buffer", ABOUT_THREAD, ask_buffer, N_("the store buffer")},
    {"races", ABOUT_RUN, ask_races, N_("the list of variables with data races")},
    {"owner", ABOUT_OBJECT, ask_owner, N_("the owner of the monitor of %s")},

    {"object", ABOUT_OBJECT, ask_object, N_("the object of %s")},
    {"size", ABOUT_OBJECT, ask_size, N_("the size of %s")},
    {"keeps", ABOUT_OBJECT, ask_keeps, N_("the retained size of %s")},
    {"age", ABOUT_OBJECT, ask_age, N_("the age of %s")},
    {"references", ABOUT_OBJECT, ask_references, N_("the reference count of %s")},
    {"address", ABOUT_OBJECT, ask_address, N_("the offset of %s")},
    {"lock-bits", ABOUT_OBJECT, ask_lock_bits, N_("the lock state of %s")},
    {"reason", ABOUT_OBJECT, ask_reason, N_("the reason for the place of %s")},
    {"space", ABOUT_VARIABLE, ask_space, N_("the space of %s")},
    {"reach", ABOUT_VARIABLE, ask_reach, N_("the reachability of %s")},
    {"holder", ABOUT_VARIABLE, ask_holder, N_("the holder of %s")},
    {"name", ABOUT_SPACE, ask_name, N_("the space that is %s")},
    {"used", ABOUT_SPACE, ask_used, N_("the used part of %s")},
    {"free", ABOUT_SPACE, ask_free, N_("the free part of %s")},
    {"jdk", ABOUT_SPACE, ask_jdk, N_("the share of the JDK's own objects in %s")},
    {"capacity", ABOUT_SPACE, ask_capacity, N_("the capacity of %s")},
    {"count", ABOUT_SPACE, ask_count, N_("the number of objects in %s")},
    {"objects", ABOUT_SPACE, ask_objects, N_("the content of %s")},
    {"garbage", ABOUT_SPACE, ask_garbage, N_("the garbage in %s")},
    {"heap", ABOUT_RUN, ask_heap, N_("the heap's capacity")},
    {"free-blocks", ABOUT_RUN, ask_free_blocks, N_("the number of free blocks")},
    {"largest-block", ABOUT_RUN, ask_largest_block, N_("the largest free block")},
    {"threshold", ABOUT_RUN, ask_threshold, N_("the tenuring threshold")},
    {"dirty-cards", ABOUT_RUN, ask_dirty_cards, N_("the number of dirty cards")},
    {"tlabs", ABOUT_RUN, ask_tlabs, N_("the number of TLABs")},
    {"direct", ABOUT_RUN, ask_direct, N_("the direct memory in use")},
    {"collections", ABOUT_RUN, ask_collections, N_("the number of collections")},
    {"collection", ABOUT_RUN, ask_collection, N_("the latest collection")},
    {"busy-workers", ABOUT_RUN, ask_busy_workers, N_("the number of workers that have had work")},
    {"time-share", ABOUT_RUN, ask_time_share, N_("the share of the time in pauses")},
    {"overhead-count", ABOUT_RUN, ask_overhead_count, N_("the count towards the overhead limit")},
    {"last-pause", ABOUT_RUN, ask_last_pause, N_("the last pause")},
    {"longest-pause", ABOUT_RUN, ask_longest_pause, N_("the longest pause")},
    {"paused", ABOUT_RUN, ask_paused, N_("the sum of the pauses")},
    {"work-done", ABOUT_RUN, ask_work_done, N_("the collector's work")},
    {"cause", ABOUT_RUN, ask_cause, N_("the cause of the collection")},
    {"phase", ABOUT_RUN, ask_phase, N_("the collector's phase")},
    {"region", ABOUT_OBJECT, ask_region, N_("the region of %s")},
    {"regions", ABOUT_SPACE, ask_regions, N_("the number of regions of %s")},
    {"free-regions", ABOUT_RUN, ask_free_regions, N_("the number of free regions")},
    {"humongous-regions", ABOUT_RUN, ask_humongous_regions, N_("the number of humongous regions")},
    {"candidates", ABOUT_RUN, ask_candidates, N_("the number of candidates")},
    {"next-region", ABOUT_RUN, ask_subject_region, N_("the region that the next step is about")},
    {"colour", ABOUT_VARIABLE, ask_colour, N_("the colour of %s")},

    {"class", ABOUT_CLASS, ask_class, N_("the state of the class %s")},
    {"loader", ABOUT_CLASS, ask_loader, N_("the loader of %s")},
    {"copies", ABOUT_CLASS, ask_copies, N_("the number of classes called %s")},
    {"resolved", ABOUT_CLASS, ask_resolved, N_("the number of resolved constants of %s")},
    {"methods", ABOUT_CLASS, ask_methods, N_("the number of methods of %s")},
    {"asked", ABOUT_RUN, ask_asked, N_("the loader that is asked")},
    {"metaspace", ABOUT_RUN, ask_metaspace, N_("the metaspace in use")},

    {"code", ABOUT_FRAME, ask_code, N_("the code that runs")},
    {"calls", ABOUT_METHOD, ask_calls, N_("the number of calls of %s")},
    {"inlined", ABOUT_METHOD, ask_inlined, N_("the number of calls inlined into %s")},
    {"escape", ABOUT_METHOD, ask_escape, N_("the verdict on the object of %s")},
    {"bets", ABOUT_METHOD, ask_bets, N_("the number of guards in %s")},
    {"not-entrant", ABOUT_METHOD, ask_not_entrant, N_("how often the code of %s was taken back")},
    {"machine-code", ABOUT_METHOD, ask_machine_code, N_("the number of machine instructions for %s")},
    {"register", ABOUT_VARIABLE, ask_register, N_("the register of %s")},
};

static const char *without_side(const char *probe) {
    return g_str_has_prefix(probe, VERSUS) ? probe + strlen(VERSUS) : probe;
}

static const ProbeKind *kind_of(const char *probe) {
    g_autofree char *word = g_strndup(probe, strcspn(probe, " "));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].word, word)) return &kinds[i];
    return NULL;
}

static const char *name_in(const char *probe) {
    const char *space = strchr(probe, ' ');
    return space ? space + 1 : NULL;
}

static bool refuse_word(const char *probe, Error *error) {
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_string_append_printf(words, "%s%s", i ? ", " : "", kinds[i].word);
    return error_set(error, _("\"%s\" is nothing that the VM can be asked. Begin with one of: %s."), probe,
                     words->str);
}

bool probe_check(const char *probe, Error *error) {
    static const char *const examples[] = {[ABOUT_VARIABLE] = "list.next",
                                           [ABOUT_OBJECT] = "list.next",
                                           [ABOUT_SPACE] = "eden",
                                           [ABOUT_CLASS] = "Main",
                                           [ABOUT_METHOD] = "Main.run"};
    probe = without_side(probe);
    const ProbeKind *kind = kind_of(probe);
    if (!kind) return refuse_word(probe, error);
    if (kind->about == ABOUT_RUN && name_in(probe))
        return error_set(error, _("\"%s\" takes no name after it."), kind->word);
    return name_in(probe) || !examples[kind->about] ||
           error_set(error, _("\"%s\" needs a name after it, as in \"%s %s\"."), probe, probe,
                     examples[kind->about]);
}

char *probe_noun(const char *probe) {
    const char *own = without_side(probe), *name = name_in(own);
    const ProbeKind *kind = kind_of(own);
    g_autofree char *plain = g_strdelimit(g_strdup(name ? name : ""), "`", '\'');
    g_autofree char *code = g_strconcat("`", plain, "`", NULL);
    bool names_thread = name && (kind->about == ABOUT_THREAD || kind->about == ABOUT_FRAME);
    g_autofree char *noun = names_thread ? g_strdup_printf(_("%s of the thread %s"), _(kind->noun), code)
                                         : g_strdup_printf(_(kind->noun), code);
    return own == probe ? g_steal_pointer(&noun) : g_strdup_printf(_("%s in the second run"), noun);
}

const char *probe_word(const char *probe) {
    return kind_of(without_side(probe))->word;
}

char *probe_place(const char *probe) {
    static const char *const words[] = {
        [ABOUT_THREAD] = "thread ", [ABOUT_FRAME] = "thread ", [ABOUT_VARIABLE] = "variable ",
        [ABOUT_OBJECT] = "object ", [ABOUT_SPACE] = "",        [ABOUT_CLASS] = "class ",
        [ABOUT_METHOD] = NULL};
    const char *word = words[kind_of(without_side(probe))->about], *name = name_in(without_side(probe));
    return word && name ? g_strconcat(word, name, NULL) : NULL;
}

/* ---- Asking ---- */

static bool find_thread(Probed *probed, bool needs_frame, Error *error) {
    const Model *model = probed->model;
    probed->thread = probed->name ? model_find_thread(model, probed->name) : model_current_thread(model);
    if (!probed->thread)
        return error_set(error, _("There is no thread called \"%s\" here."),
                         probed->name ? probed->name : "main");
    probed->frame = model_stepped_frame(probed->thread);
    return probed->frame || !needs_frame ||
           error_set(error, _("The thread \"%s\" has no frame here. Choose a point at which it runs."),
                     probed->thread->name);
}

static bool find_variable(Probed *probed, bool needs_object, Error *error) {
    if (!model_find_variable(probed->model, probed->name, &probed->variable))
        return error_set(error,
                         _("There is no variable \"%s\" here. Name a local variable that has been assigned, "
                           "Class.field or #12, and then any fields or [elements]."),
                         probed->name);
    probed->object = model_object(probed->model, value_object(probed->variable.value));
    return probed->object || !needs_object ||
           error_set(error, _("\"%s\" refers to no object here."), probed->name);
}

static bool find_subject(Probed *probed, About about, Error *error) {
    switch (about) {
    case ABOUT_RUN:
    case ABOUT_METHOD: return true;
    case ABOUT_THREAD:
    case ABOUT_FRAME: return find_thread(probed, about == ABOUT_FRAME, error);
    case ABOUT_VARIABLE:
    case ABOUT_OBJECT: return find_variable(probed, about == ABOUT_OBJECT, error);
    case ABOUT_CLASS: probed->class = model_find_class(probed->model, probed->name); return true;
    case ABOUT_SPACE: break;
    }
    probed->space = model_find_space(probed->model, probed->name);
    return probed->space < SPACE_COUNT ||
           error_set(error, _("There is no space called \"%s\". Use eden, s0, s1, from, to or old."),
                     probed->name);
}

bool probe_ask(const char *probe, Models models, Finding *finding, Error *error) {
    const Model *model = without_side(probe) == probe ? models.own : models.versus;
    if (!model) return error_set(error, _("There is no second run here. Give this run \"versus\" flags."));
    probe = without_side(probe);
    const ProbeKind *kind = kind_of(probe);
    Probed probed = {.model = model, .name = name_in(probe)};
    if (!find_subject(&probed, kind->about, error)) return false;
    *finding = kind->ask(&probed);
    return true;
}
