/* The sample recording, with one event at a time spoiled. */
#include "events/codec/fields.h"
#include "events/packed_objects.h"
#include "events/recording/format.h"
#include "model/folding/fold.h"
#include "model/validation/validation.h"
#include "replay/source/playback.h"
#include "support/check.h"

#define SAMPLE "tests/recordings/version1.jvms"

enum { NOTHING = 999999 }; /* the id of */

typedef struct {
    EventType type;
    const char *field;
    size_t offset, size;
    uint64_t value;
} Spoiling;

#define SPOIL(TYPE, field, value) \
    { EVENT_##TYPE, #field, offsetof(Event, field), sizeof((Event *)0)->field, value }

static const Spoiling spoilings[] = {
    SPOIL(INSTRUCTION, step.number, NOTHING),
    SPOIL(INSTRUCTION, step.thread, NOTHING),
    SPOIL(INSTRUCTION, type, EVENT_GC_FINISH),
    SPOIL(INSTRUCTION, type, EVENT_SKIPPING),
    SPOIL(CLASS_STAGE, class_stage.loader, NOTHING),
    SPOIL(CLASS_STAGE, tail.size, 2),
    SPOIL(UNWIND, unwind.handler, 99),
    SPOIL(GC_PHASE, type, EVENT_GC_BEGIN),
    SPOIL(GC_PHASE, type, EVENT_KEYFRAME),
    SPOIL(GC_CARDS, gc_cards.count, NOTHING),
    SPOIL(GC_MARK, gc_mark.object, NOTHING),
    SPOIL(GC_MOVE, gc_move.offset, GB),
    SPOIL(GC_FORWARD, gc_forward.object, 0),
    SPOIL(GC_REFERENCE, gc_reference.reference, NOTHING),
    SPOIL(GC_UNLOAD, gc_unload.loader, NOTHING),
    SPOIL(OUTPUT, output.step, NOTHING),
    SPOIL(COLLECTED, collected.next_step, 0),
    SPOIL(END, end.reason, END_FAILED),
    SPOIL(LOADER, loader.parent, NOTHING),
    SPOIL(UNLOADED, unloaded.loader, 1),
    SPOIL(CLASS, class.id, UINT32_MAX),
    SPOIL(CLASS, class.super, NOTHING),
    SPOIL(CLASS, class.element, 'V'),
    SPOIL(CLASS, class.interface_count, UINT16_MAX),
    SPOIL(FIELD, tail.size, 0),
    SPOIL(CLASS_FILE, tail.size, 100),
    SPOIL(RESOLVED, resolved.index, UINT16_MAX),
    SPOIL(METHOD, method.class_id, NOTHING),
    SPOIL(SPACE, space.used, GB),
    SPOIL(ALLOCATE, allocate.size, 4),
    SPOIL(ALLOCATE, allocate.length, INT32_MAX),
    SPOIL(WRITE, write.offset, GB),
    SPOIL(MOVED, moved.id, NOTHING),
    SPOIL(CARDS, cards.first, INT32_MAX),
    SPOIL(POOLED, pooled.count, NOTHING),
    SPOIL(ROOT, root.index, UINT32_MAX),
    SPOIL(THREAD, thread.id, UINT32_MAX),
    SPOIL(FRAME, frame.depth, NOTHING),
    SPOIL(FRAME, frame.method, NOTHING),
    SPOIL(STACK, stack.depth, NOTHING),
    SPOIL(TURN, turn.thread, 0),
};

/* Plays the sample, and lets `tamper` see each event before it is judged. Gives the first verdict against. */
static Verdict play(size_t memory_limit, void (*tamper)(Validator *, const Model *, Event *, void *),
                    void *context) {
    g_auto(Error) error = {0};
    g_autoptr(RecordingFile) file = recording_file_open(SAMPLE, &error);
    assert_non_null(file);
    g_autoptr(RecordingReader) reader = recording_reader_new(file);
    g_autoptr(Validator) validator = validator_new(memory_limit);
    g_autoptr(Model) model = model_new();
    for (Event event; recording_reader_next(reader, &event, &error); model_fold(model, &event)) {
        if (tamper) tamper(validator, model, &event, context);
        Verdict verdict = validator_judge(validator, model, &event);
        if (verdict != VERDICT_SOUND) return verdict;
    }
    assert_int_equal(model->phase, MODEL_ENDED);
    return VERDICT_SOUND;
}

static void try_spoilings(Validator *validator, const Model *model, Event *event, void *were_tried) {
    for (size_t i = 0; i < G_N_ELEMENTS(spoilings); i++) {
        if (spoilings[i].type != event->type) continue;
        Event spoiled = *event;
        memcpy((char *)&spoiled + spoilings[i].offset, &spoilings[i].value, spoilings[i].size);
        if (validator_judge(validator, model, &spoiled) == VERDICT_SOUND)
            fail_msg("%s with another %s passes", event_name(event->type), spoilings[i].field);
        ((bool *)were_tried)[i] = true;
    }
}

TEST(a_spoiled_event_is_refused_and_leaves_no_trace) {
    bool were_tried[G_N_ELEMENTS(spoilings)] = {0};
    assert_int_equal(play(GB, try_spoilings, were_tried), VERDICT_SOUND);
    for (size_t i = 0; i < G_N_ELEMENTS(spoilings); i++) {
        if (!were_tried[i]) fail_msg("the sample has no %s", event_name(spoilings[i].type));
    }
}

/* The first instruction is `new`, and the one after it needs an operand. */
static void move_pc(G_GNUC_UNUSED Validator *validator, const Model *model, Event *event, void *pc) {
    if (event->type == EVENT_FRAME && event->frame.is_stepped && model->phase == MODEL_KEYFRAME)
        event->frame.pc = (uint16_t)GPOINTER_TO_UINT(pc);
}

TEST(a_frame_must_stand_at_an_instruction_and_have_its_operands) {
    static const unsigned pcs[] = {1, 3, UINT16_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(pcs); i++)
        assert_int_equal(play(GB, move_pc, GUINT_TO_POINTER(pcs[i])), VERDICT_UNSOUND);
}

static void free_twice(G_GNUC_UNUSED Validator *validator, G_GNUC_UNUSED const Model *model, Event *event,
                       void *room) {
    ObjectId *ids = room;
    if (event->type != EVENT_FREED) return;
    ids[0] = ids[1] = *(const ObjectId *)event->tail.data;
    event->tail = (Bytes){room, 2 * sizeof *ids};
}

TEST(an_object_is_freed_once) {
    assert_int_equal(play(GB, free_twice, (ObjectId[2]){0}), VERDICT_UNSOUND);
}

#define SPOIL_PACKED(field, value) \
    { EVENT_OBJECTS, #field, offsetof(PackedObject, field), sizeof((PackedObject *)0)->field, value }

static const Spoiling packed_spoilings[] = {
    SPOIL_PACKED(id_step, 0),
    SPOIL_PACKED(id_step, 1),
    SPOIL_PACKED(id_step, 1 - NOTHING),
    SPOIL_PACKED(class_id, NOTHING),
    SPOIL_PACKED(length, NOTHING),
    SPOIL_PACKED(hash, UINT32_MAX),
    SPOIL_PACKED(size, 8),
    SPOIL_PACKED(size, LARGEST_PACKED),
    SPOIL_PACKED(age, MAX_AGE + 1),
    SPOIL_PACKED(placement, PLACEMENT_COUNT),
};

static void keep_event(void *kept, const Event *event) {
    *(Event *)kept = *event;
}

/* Packs three objects like the sample's first of the program's, with falling ids, and spoils the last. */
static void try_packed(Validator *validator, const Model *model, Event *event, void *was_tried) {
    if (event->type != EVENT_ALLOCATE || object_id_is_runtime(event->allocate.id) || *(bool *)was_tried)
        return;
    *(bool *)was_tried = true;
    Event packed;
    ObjectPacker packer = {keep_event, .context = &packed};
    AllocateEvent object = event->allocate;
    uint8_t *last = NULL;
    for (object.id = NOTHING; object.id > NOTHING - 3; object.id--, object.offset += object.size)
        last = packer_add(&packer, &object) - sizeof(PackedObject);
    packer_flush(&packer);

    Model in_keyframe = *model;
    in_keyframe.phase = MODEL_KEYFRAME;
    assert_int_equal(validator_judge(validator, &in_keyframe, &packed), VERDICT_SOUND);
    in_keyframe.phase = MODEL_IN_STEP;
    assert_int_equal(validator_judge(validator, &in_keyframe, &packed), VERDICT_UNSOUND);
    in_keyframe.phase = MODEL_KEYFRAME;
    PackedObject sound = *(PackedObject *)last;
    for (size_t i = 0; i < G_N_ELEMENTS(packed_spoilings); i++) {
        memcpy(last + packed_spoilings[i].offset, &packed_spoilings[i].value, packed_spoilings[i].size);
        if (validator_judge(validator, &in_keyframe, &packed) == VERDICT_SOUND)
            fail_msg("a packed object with another %s passes", packed_spoilings[i].field);
        *(PackedObject *)last = sound;
    }
    Event cut = packed, outside = packed;
    cut.tail.size--;
    outside.objects.offset = model->heap.spaces[object.space].max_capacity - object.size;
    assert_int_equal(validator_judge(validator, &in_keyframe, &cut), VERDICT_UNSOUND);
    assert_int_equal(validator_judge(validator, &in_keyframe, &outside), VERDICT_UNSOUND);
}

TEST(packed_objects_are_judged_each_and_together) {
    bool was_tried = false;
    assert_int_equal(play(GB, try_packed, &was_tried), VERDICT_SOUND);
    assert_true(was_tried);
}

TEST(memory_is_limited) {
    assert_int_equal(play(100 * KB, NULL, NULL), VERDICT_TOO_LARGE);
}

/* An older jvmscope must be able to tell that it cannot read a file. So with a new field or a new value of an
 * enum, raise RECORDING_VERSION, add its sum here, and add a sample: see docs/recording-format.md. */
TEST(the_version_is_raised_whenever_the_fields_change) {
    static const uint64_t sums[] = {[1] = 117754, [2] = 221576};
#define AS_TERM(field, highest) sum += 1 + (highest) % 1000;
#define AS_SUM(CONSTANT, member, Struct, code) FIELDS_OF_##CONSTANT(AS_TERM)
    uint64_t sum = 0;
    EVENTS(AS_SUM)
    assert_int_equal(sum, sums[RECORDING_VERSION]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spoiled_event_is_refused_and_leaves_no_trace),
        cmocka_unit_test(a_frame_must_stand_at_an_instruction_and_have_its_operands),
        cmocka_unit_test(an_object_is_freed_once),
        cmocka_unit_test(packed_objects_are_judged_each_and_together),
        cmocka_unit_test(memory_is_limited),
        cmocka_unit_test(the_version_is_raised_whenever_the_fields_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
