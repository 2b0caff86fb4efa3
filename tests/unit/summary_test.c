/* A summarised heap, step by step beside a copy of the whole. */
#include "model/heap/census.h"
#include "model/heap/reachability.h"
#include "model/state/values.h"
#include "model/validation/validation.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"
#include "support/picture_checks.h"
#include "viewer/screen.h"
#include "viewer/why.h"

#define GRAPH "-Xmn32k -Xmx128k -XX:MaxTenuringThreshold=2 tests/samples/RandomGraph.java 5 900"
#define NODES "-Xmn64k -Xmx256k tests/samples/ManyNodes.java 3000"

enum { MOST_OBJECTS = 600 };

static void require(bool holds, const Model *model, const char *problem) {
    if (!holds) fail_msg("step %u: %s", (unsigned)model->step, problem);
}

static void judge(void *validator, const Model *model, const Event *event) {
    if (event->type == EVENT_GATE || event->type == EVENT_INPUT) return;
    require(validator_judge(validator, model, event) == VERDICT_SOUND, model, event_name(event->type));
}

static void compare_space(const Model *brief, const Model *whole, SpaceId id) {
    const ModelSpace *a = &brief->heap.spaces[id], *b = &whole->heap.spaces[id];
    require(a->objects->len + a->summarised.count == b->objects->len, brief, "the count");
    require(memcmp(a->bytes_by_age, b->bytes_by_age, sizeof a->bytes_by_age) == 0, brief, "the ages");
    for (uint32_t i = 0; i < a->objects->len; i++) {
        const ModelObject *object = a->objects->pdata[i];
        require(i == 0 || ((const ModelObject *)a->objects->pdata[i - 1])->offset < object->offset, brief,
                "the order");
        const char *difference = objects_difference(object, model_object(whole, object->id));
        require(!difference, brief, difference);
        require(model_reach(brief, object) >= model_reach(whole, model_object(whole, object->id)), brief,
                "false garbage");
    }
}

static void compare_censuses(const Model *brief, const Model *whole) {
    const HeapCensus *a = model_census(brief, CENSUS_BY_SITE), *b = model_census(whole, CENSUS_BY_SITE);
    require(a->count == b->count && a->bytes == b->bytes && a->rows->len == b->rows->len, brief,
            "the census");
}

static void check_frame(const Model *model) {
    const ModelFrame *frame = model_current_frame(model);
    for (uint32_t slot = 0; frame && slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        ObjectId id = model_slot_type(frame, slot) == SLOT_REF ? (ObjectId)frame->slots[slot] : 0;
        require(!id || model_object(model, id), model, "an object in the frame is missing");
    }
}

TEST(what_is_described_is_true_and_the_rest_adds_up) {
    Validator *validator = validator_new(GB);
    g_autoptr(Drive) brief =
        drive_new("--max-objects 600 " GRAPH, (SessionSetup){.observer = judge, .context = validator});
    g_autoptr(Drive) whole = drive_new(GRAPH, (SessionSetup){0});
    const Model *a = brief->model, *b = whole->model;
    uint32_t summarised_count = 0, census_count = 0, finish_count = 0;
    for (; b->phase != MODEL_ENDED; drive_steps(brief, 1), drive_steps(whole, 1)) {
        require(a->heap.objects.count - a->heap.spaces[SPACE_RUNTIME].runtime.count < 2 * MOST_OBJECTS, a,
                "too many");
        require(a->current.type == b->current.type || a->current.type == EVENT_GC_SUMMARISED, a,
                "another step");
        summarised_count += a->current.type == EVENT_GC_SUMMARISED;
        if (model_is_at(a, EVENT_GC_FINISH)) {
            finish_count += a->heap.is_summarised;
            require(a->collecting.moved_bytes == b->collecting.moved_bytes, a, "the moved bytes");
            require(a->collecting.marked_bytes == b->collecting.marked_bytes, a, "the marked bytes");
            require(a->collecting.freed_bytes == b->collecting.freed_bytes, a, "the freed bytes");
        }
        if (a->collecting.is_active) continue;
        check_frame(a);
        if (a->heap.census->len && g_array_index(a->heap.census, CensusEvent, 0).step == a->step) {
            compare_censuses(a, b);
            census_count++;
        }
        for (SpaceId space = 0; space < SPACE_RUNTIME && a->step % 97 == 0; space++)
            compare_space(a, b, space);
    }
    assert_int_equal(a->phase, MODEL_ENDED);
    assert_true(summarised_count > 0 && census_count > 2 && finish_count > 0);
    g_clear_pointer(&brief, drive_free);
    validator_free(validator);
}

TEST(a_collection_of_a_summarised_heap_takes_few_steps) {
    g_autoptr(Drive) drive = drive_new("--max-objects 100 " NODES, (SessionSetup){0});
    drive_to_point(drive, "end");
    const GArray *collections = drive->model->timeline.collections;
    const CollectedEvent *last = &g_array_index(collections, CollectedEvent, collections->len - 1);
    assert_int_equal(last->collection.cause, CAUSE_SYSTEM_GC);
    assert_in_range(last->next_step - last->first_step, 500, 1000);
    assert_contains(drive->model->console.text->str, "7490");
}

static void draw_every_view(Screen *screen, Drive *drive) {
    for (ViewKind kind = VIEW_OVERVIEW; kind <= VIEW_THREADS; kind++) {
        screen->view.kind = kind;
        g_autoptr(Picture) picture = screen_picture(screen, drive->session);
        g_autofree char *flaw = picture_find_flaw(picture);
        require(!flaw, drive->model, flaw);
    }
}

TEST(every_view_shows_it_forwards_and_backwards) {
    g_autoptr(Drive) drive = drive_new("--max-objects 100 --size 1024x768 --live class " NODES,
                                       (SessionSetup){.is_interactive = true});
    g_auto(Error) error = {0};
    g_autoptr(Screen) screen = screen_new(&drive->options.picture, &error);
    drive_to_point(drive, "end");
    uint64_t end = drive->model->step;
    for (uint64_t back = 0; back < 1500; back += 1 + back / 4) {
        drive_to(drive, end - back);
        screen->view.selected = back % 2 ? 0 : (ObjectId)back + 2;
        assert_true(why_finish(drive->session, &screen->view, &error));
        draw_every_view(screen, drive);
    }
    screen->view.kind = VIEW_HEAP;
    screen->view.selected = 0;
    drive_to(drive, end);
    g_autoptr(Picture) picture = screen_picture(screen, drive->session);
    assert_non_null(picture_find_text(picture, "more objects"));
    assert_non_null(picture_find_text(picture, "3,000 objects"));
}

static const ModelObject *largest_array(const Model *model) {
    const ModelObject *largest = NULL;
    for (const ModelObject *object = NULL;
         (object = object_table_next(&model->heap.objects, object ? object->id : 0));)
        if (!largest || object->length > largest->length) largest = object;
    return largest;
}

TEST(a_long_array_of_references_is_known_by_its_beginning) {
    g_autoptr(Drive) drive =
        drive_new("--max-objects 1000 -Xmn4m -Xmx16m tests/samples/ManyNodes.java 60000", (SessionSetup){0});
    g_auto(Error) error = {0};
    g_autoptr(Screen) screen = screen_new(&drive->options.picture, &error);
    drive_to_point(drive, "ManyNodes.java:23");
    const ModelObject *array = largest_array(drive->model);
    assert_in_range(array->length, 60000, 90000);
    assert_int_equal(model_known_length(array), 16380);
    assert_int_not_equal(value_object(model_element(array, 16379)), 0);
    assert_int_equal(model_element(array, 16380).type, 0);
    screen->view.selected = array->id;
    draw_every_view(screen, drive);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_described_is_true_and_the_rest_adds_up),
        cmocka_unit_test(a_collection_of_a_summarised_heap_takes_few_steps),
        cmocka_unit_test(every_view_shows_it_forwards_and_backwards),
        cmocka_unit_test(a_long_array_of_references_is_known_by_its_beginning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
