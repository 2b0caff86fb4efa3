/* Where a value came from, which is searched for backwards, against a pass forwards that carries each place's
 * writer along. That pass goes by the transfers of the explanations, of which the search knows nothing. */
#include "classfile/bytecode.h"
#include "model/debugger/origin.h"
#include "support/check.h"
#include "support/driving.h"

#define LIVES "-Xmn8k -Xmx128k tests/samples/Lives.java 5 70"

enum { CASES_OF_EACH_KIND = 12 };

typedef struct {
    uint64_t step;
    Spot spot;
    uint64_t writer;
} Case;

typedef struct {
    GHashTable *writers; /* the step, plus one, by a Key for the spot */
    GArray *cases;
    GRand *random;
    uint64_t last_call; /* into the library */
} Pass;

static Key key_of_spot(Spot spot) {
    Location place = spot.place;
    Key key = key_with(key_with(key_with(place.kind, place.depth), place.index), place.object);
    return key_with(key, place.kind == LOCATION_LOCAL || place.kind == LOCATION_OPERAND ? spot.thread
                                                                                        : place.class_id);
}

static void note(Pass *pass, Spot spot, uint64_t step) {
    g_hash_table_insert(pass->writers, GSIZE_TO_POINTER(key_of_spot(spot)), GSIZE_TO_POINTER(step + 1));
}

static Spot slot_of(const Model *model, const ModelFrame *frame, LocationKind kind, uint32_t slot) {
    return (Spot){{.kind = kind, .depth = frame->depth, .index = slot}, model->current.step.thread};
}

static Spot element_of(ObjectId array, uint32_t index) {
    return (Spot){.place = {.kind = LOCATION_ELEMENT, .object = array, .index = index}};
}

static void see_library_write(void *context, const Model *model, const Event *event) {
    if (event->type != EVENT_WRITE || model->current.type != EVENT_CALL) return;
    if (model_object(model, event->write.id)->class->element != 'I') return;
    for (uint64_t at = event->write.offset; at < event->write.offset + event->tail.size;
         at += sizeof(int32_t))
        note(context, element_of(event->write.id, (uint32_t)((at - ARRAY_HEADER_SIZE) / sizeof(int32_t))),
             model->step);
}

static void see_instruction(Pass *pass, const Model *model, const ModelFrame *frame) {
    Bytecode instruction = bytecode_at(model_method_code(frame->method), frame->pc);
    g_autoptr(Explanation) explanation = explanation_new(model);
    if (instruction.opcode == OP_iinc)
        note(pass, slot_of(model, frame, LOCATION_LOCAL, instruction.index), model->step);
    for (guint i = 0; i < explanation->transfers->len; i++)
        note(pass, (Spot){g_array_index(explanation->transfers, Transfer, i).to, model->current.step.thread},
             model->step);
}

static void see_step(Pass *pass, const Model *model, const ModelFrame *frame) {
    if (model_is_at(model, EVENT_INSTRUCTION)) see_instruction(pass, model, frame);
    if (model_is_at(model, EVENT_UNWIND) && model->current.unwind.handler >= 0)
        note(pass, slot_of(model, frame, LOCATION_OPERAND, 0), model->step);
    if (model_is_at(model, EVENT_CALL)) {
        note(pass, slot_of(model, frame, LOCATION_OPERAND, frame->operand_count), model->step);
        pass->last_call = model->step;
    }
}

/* ---- Choosing what to ask ---- */

static void add_case(Pass *pass, const Model *model, Spot spot) {
    uint64_t writer =
        GPOINTER_TO_SIZE(g_hash_table_lookup(pass->writers, GSIZE_TO_POINTER(key_of_spot(spot))));
    Case chosen = {model->step, spot, writer - 1};
    if (writer && spot_value(model, spot).type != SLOT_UNSET) g_array_append_val(pass->cases, chosen);
}

static uint32_t below(Pass *pass, uint32_t count) {
    return (uint32_t)g_rand_int_range(pass->random, 0, (int32_t)MAX(count, 1));
}

static void choose_in_object(Pass *pass, const Model *model, const ModelObject *object) {
    const GPtrArray *fields = object->class->fields;
    if (object->class->is_user && fields->len)
        add_case(pass, model,
                 (Spot){.place = location_of_field(object->id, fields->pdata[below(pass, fields->len)])});
}

static void choose_element(Pass *pass, const Model *model) {
    const GPtrArray *objects = model_space_with(&model->heap, ROLE_EDEN)->objects;
    const ModelObject *array = objects->len ? objects->pdata[below(pass, objects->len)] : NULL;
    if (array && array->length > 0 &&
        (array->class->element == 'I' || (array->class->component && array->class->component->is_user)))
        add_case(pass, model, element_of(array->id, below(pass, (uint32_t)array->length)));
}

static void choose_cases(Pass *pass, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = &thread->frames[thread->depth - 1 - below(pass, MIN(thread->depth, 2))];
    if (!frame->is_stepped) return;
    Spot local = slot_of(model, frame, LOCATION_LOCAL, below(pass, frame->local_count));
    add_case(pass, model, local);
    add_case(pass, model, slot_of(model, frame, LOCATION_OPERAND, below(pass, frame->operand_count)));
    const ModelObject *object = model_object(model, value_object(spot_value(model, local)));
    if (object) choose_in_object(pass, model, object);
    choose_element(pass, model);
    const GPtrArray *statics = frame->method->owner->statics;
    if (statics->len && below(pass, 4) == 0)
        add_case(pass, model,
                 (Spot){.place = location_of_field(0, statics->pdata[below(pass, statics->len)])});
}

/* A method that the library has called has its arguments from the call into the library, if there is one. */
static void see_callback(Pass *pass, const Model *model, const ModelFrame *frame) {
    if (!model_is_at(model, EVENT_INSTRUCTION) || frame->pc > 0 || frame->depth == 0 || frame[-1].is_stepped)
        return;
    bool is_first = model_folded_base(model_current_thread(model), frame - 1)->depth == 0;
    for (uint32_t slot = 0; slot < frame->local_count; slot++)
        note(pass, slot_of(model, frame, LOCATION_LOCAL, slot), is_first ? UINT64_MAX : pass->last_call);
}

TEST(origins_are_those_of_a_pass_forwards) {
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(Case));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Pass pass = {writers, cases, random, 0};
    g_autoptr(Drive) drive = drive_new(
        LIVES, (SessionSetup){.is_interactive = true, .observer = see_library_write, .context = &pass});
    for (const Model *model = drive->model; model->phase != MODEL_ENDED; drive_steps(drive, 1)) {
        const ModelFrame *frame = model_current_frame(model);
        if (!frame) continue;
        see_callback(&pass, model, frame);
        if (model_is_at(model, EVENT_INSTRUCTION) &&
            (!g_str_equal(frame->method->name, "change") || below(&pass, 40) == 0))
            choose_cases(&pass, model);
        see_step(&pass, model, frame);
    }
    uint32_t counts[LOCATION_STATIC + 1] = {0};
    for (guint i = 0; i < cases->len; i++) {
        const Case *asked = &g_array_index(cases, Case, below(&pass, cases->len));
        if (counts[asked->spot.place.kind] == CASES_OF_EACH_KIND) continue;
        drive_to(drive, asked->step);
        drive_ask(drive, ask_origin(asked->spot));
        if (drive->model->step != asked->writer)
            fail_msg("place %u of kind %u at step %u: %u, not %u", asked->spot.place.index,
                     asked->spot.place.kind, (unsigned)asked->step, (unsigned)drive->model->step,
                     (unsigned)asked->writer);
        counts[asked->spot.place.kind]++;
    }
    for (LocationKind kind = LOCATION_OPERAND; kind <= LOCATION_STATIC; kind++)
        assert_int_equal(counts[kind], CASES_OF_EACH_KIND);
}

/* ---- What no instruction has stored ---- */

static const Trail *follow(Drive *drive, Spot spot) {
    drive_ask(drive, ask_origin(spot));
    return drive->view.questions.trail;
}

static const char *next_opcode(const Model *model) {
    const ModelFrame *frame = model_current_frame(model);
    return opcode_info[bytecode_at(model_method_code(frame->method), frame->pc).opcode].name;
}

TEST(an_untouched_field_leads_to_its_allocation) {
    g_autoptr(Drive) drive = drive_new("classes/Frames.java", (SessionSetup){0});
    const Model *model = drive->model;
    drive_to_point(drive, "Frames.java:14");
    uint64_t start = model->step;
    const ModelObject *user = model_object(model, value_object(model_local(model_current_frame(model), 1)));
    const Trail *trail =
        follow(drive, (Spot){.place = location_of_field(user->id, model_field_named(user->class, "num"))});
    assert_int_equal(trail->kind, ORIGIN_ZERO);
    assert_string_equal(next_opcode(model), "new");
    assert_int_equal(model_frame_line(model_current_frame(model)), 13);

    uint64_t step = model->step;
    trail = follow(drive, slot_of(model, model_current_thread(model)->frames, LOCATION_LOCAL, 0));
    assert_int_equal(trail->kind, ORIGIN_LAUNCHER);
    assert_int_equal(trail->start, start);
    assert_int_equal(model->step, step);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(origins_are_those_of_a_pass_forwards),
        cmocka_unit_test(an_untouched_field_leads_to_its_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
