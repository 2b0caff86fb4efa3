/* Reachability, paths, retained bytes and the census, against a plain search that starts afresh each time. */
#include "model/heap/census.h"
#include "model/heap/hold.h"
#include "model/heap/marking.h"
#include "model/heap/reaches.h"
#include "model/state/values.h"
#include "support/check.h"
#include "support/driving.h"

/* ---- The plain search ---- */

typedef struct {
    const Model *model;
    bool follows_weak;
    ObjectId avoided;
    GHashTable *distances; /* by ObjectId, from 1 */
    GPtrArray *queue;
} Plain;

static uint32_t distance_in(GHashTable *distances, ObjectId id) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(distances, GUINT_TO_POINTER(id)));
}

static void visit(Plain *plain, ObjectId id, uint32_t distance) {
    const ModelObject *object = model_object(plain->model, id);
    if (!object || id == plain->avoided || distance_in(plain->distances, id)) return;
    g_hash_table_insert(plain->distances, GUINT_TO_POINTER(id), GUINT_TO_POINTER(distance));
    g_ptr_array_add(plain->queue, (void *)object);
}

static void visit_fields(Plain *plain, const ModelObject *object, const GPtrArray *fields,
                         uint32_t distance) {
    for (uint32_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        if (plain->follows_weak || !field->is_weak)
            visit(plain, value_object(model_field(object, field)), distance);
    }
}

static void visit_vm_roots(Plain *plain, LoaderId loader, uint32_t distance) {
    for (uint32_t i = 0; i < plain->model->heap.roots->len; i++) {
        const RootEvent *root = &g_array_index(plain->model->heap.roots, RootEvent, i);
        const ModelObject *object = root->loader == loader ? model_object(plain->model, root->object) : NULL;
        if (!object) continue;
        visit(plain, object->id, distance);
        const ModelClass *class = loader ? NULL : model_mirrored_class(plain->model, object);
        if (class) visit_fields(plain, object, class->statics, distance);
    }
}

static void visit_stack(Plain *plain, const ModelThread *thread) {
    for (uint32_t i = 0; i < thread->held->len; i++)
        visit(plain, g_array_index(thread->held, ObjectId, i), 1);
    for (const ModelFrame *frame = thread->frames; thread->depth && frame <= model_top_frame(thread);
         frame++) {
        const ModelLoader *loader = frame->method->owner->loader;
        if (loader->kind == LOADER_CUSTOM) visit(plain, loader->object, 1);
        for (uint32_t i = 0; i < frame->local_count; i++)
            visit(plain, value_object(model_local(frame, i)), 1);
        for (uint32_t i = 0; i < frame->operand_count; i++)
            visit(plain, value_object(model_operand(frame, i)), 1);
    }
}

static void scan(Plain *plain, const ModelObject *object) {
    const Model *model = plain->model;
    uint32_t distance = distance_in(plain->distances, object->id) + 1;
    const ModelClass *mirrored = model_mirrored_class(model, object);
    for (int32_t i = 0; descriptor_is_reference(object->class->element) && i < object->length; i++)
        visit(plain, value_object(model_element(object, i)), distance);
    visit_fields(plain, object, object->class->fields, distance);
    if (mirrored) visit_fields(plain, object, mirrored->statics, distance);
    if (object->class->loader->kind == LOADER_CUSTOM) visit(plain, object->class->loader->object, distance);
    for (LoaderId id = 1; !object_id_is_runtime(object->id) && id < model->metaspace.loaders->len; id++)
        if (model_loader(model, id) && model_loader(model, id)->object == object->id)
            visit_vm_roots(plain, id, distance);
}

static GHashTable *search(const Model *model, bool follows_weak, ObjectId avoided) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    Plain plain = {model, follows_weak, avoided, g_hash_table_new(NULL, NULL), queue};
    for (ThreadId id = 0; id < model->threads->len; id++)
        if (model_thread(model, id)) visit_stack(&plain, model_thread(model, id));
    visit_vm_roots(&plain, 0, 1);
    for (uint32_t i = 0; i < queue->len; i++) scan(&plain, queue->pdata[i]);
    return plain.distances;
}

/* ---- Comparing ---- */

static GPtrArray *list_objects(const Model *model, bool with_runtime) {
    GPtrArray *all = g_ptr_array_new();
    for (ModelObject *object = NULL;
         with_runtime && (object = model_heap_next_runtime(&model->heap, object));)
        g_ptr_array_add(all, object);
    for (SpaceId space = 0; space < SPACE_RUNTIME; space++) {
        const GPtrArray *objects = model->heap.spaces[space].objects;
        for (uint32_t i = 0; i < objects->len; i++)
            if (((const ModelObject *)objects->pdata[i])->space == space)
                g_ptr_array_add(all, objects->pdata[i]);
    }
    return all;
}

static void check_link(const Model *model, const Link *link, ObjectId before) {
    const ModelObject *holder = model_object(model, link->holder);
    Value value = value_of_object(link->target);
    assert_int_equal(link->holder, before);
    if (link->kind == LINK_VARIABLE || link->kind == LINK_STALE_SLOT)
        value = model_local(link_frame(model, link), link->index);
    if (link->kind == LINK_OPERAND) value = model_operand(link_frame(model, link), link->index);
    if (link->kind == LINK_STATIC) value = model_static(model, link->field);
    if (link->kind == LINK_FIELD) value = model_field(holder, link->field);
    if (link->kind == LINK_ELEMENT) value = model_element(holder, (int32_t)link->index);
    assert_int_equal(value_object(value), link->target);
}

static void check_hold(const Model *model, const GPtrArray *objects, ObjectId id, GHashTable *alive,
                       bool is_weak) {
    const Hold *hold = model_hold(model, id);
    assert_int_equal(hold->path->len, distance_in(alive, id));
    if (hold->path->len == 0) return;
    for (size_t i = 0; i < hold->path->len; i++)
        check_link(model, hold_link(hold, i), i ? hold_link(hold, i - 1)->target : 0);
    assert_int_equal(hold_link(hold, hold->path->len - 1)->target, id);

    g_autoptr(GHashTable) without = search(model, is_weak, id);
    uint64_t kept = 0;
    for (uint32_t i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (distance_in(alive, object->id) && !distance_in(without, object->id)) kept += object->size;
    }
    assert_int_equal(hold->kept_bytes, kept);
}

static void check_census(const Model *model, const GPtrArray *objects, GHashTable *alive, CensusKind kind) {
    const HeapCensus *census = model_census(model, kind);
    uint64_t left = 0;
    for (uint32_t i = 0; i < objects->len; i++)
        left += distance_in(alive, ((const ModelObject *)objects->pdata[i])->id) > 0;
    for (uint32_t index = 0; index < census->rows->len; index++) {
        const CensusRow *row = &g_array_index(census->rows, CensusRow, index);
        uint64_t bytes = 0;
        ObjectId oldest = UINT32_MAX;
        for (uint32_t i = 0; i < objects->len; i++) {
            const ModelObject *object = objects->pdata[i];
            bool has_site = object->site.method == row->site.method && object->site.pc == row->site.pc;
            if (object->class != row->class || !(has_site || kind == CENSUS_BY_CLASS) ||
                !distance_in(alive, object->id))
                continue;
            bytes += object->size;
            oldest = MIN(oldest, object->id);
        }
        assert_int_equal(row->bytes, bytes);
        assert_int_equal(row->oldest[0], oldest);
        assert_true(index == 0 || row[-1].bytes >= row->bytes);
        left -= row->count;
    }
    assert_int_equal(left, 0);
}

static void check_everything(const Model *model, GRand *random) {
    g_autoptr(GHashTable) strong = search(model, false, 0);
    g_autoptr(GHashTable) any = search(model, true, 0);
    g_autoptr(GPtrArray) all = list_objects(model, true);
    g_autoptr(Reaches) reaches = reaches_new(model);
    for (uint32_t i = 0; i < all->len; i++) {
        const ModelObject *object = all->pdata[i];
        Reach reach = distance_in(strong, object->id) ? REACH_STRONG
                      : distance_in(any, object->id)  ? REACH_WEAK
                                                      : REACH_GARBAGE;
        if (model_reach(model, object) != reach || reaches_get(reaches, object) != reach)
            fail_msg("object %u at step %u", object->id, (unsigned)model->step);
    }
    g_autoptr(GPtrArray) own = list_objects(model, false);
    ObjectId id = ((const ModelObject *)own->pdata[g_rand_int_range(random, 0, (int32_t)own->len)])->id;
    bool is_weak = !distance_in(strong, id);
    check_hold(model, own, id, is_weak ? any : strong, is_weak);
    check_census(model, own, any, g_rand_boolean(random) ? CENSUS_BY_CLASS : CENSUS_BY_SITE);
}

/* The marks follow strides of every length, and a mistake in one would still show at the next check. */
static void walk_through(const char *command_line, int32_t strides_per_check, int32_t longest_stride) {
    g_autoptr(Drive) drive = drive_new(command_line, (SessionSetup){.is_interactive = true});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Model *model = drive->model;
    while (model->phase != MODEL_ENDED) {
        check_everything(model, random);
        for (int32_t i = 0; i < strides_per_check; i++) {
            drive_steps(drive, (uint64_t)g_rand_int_range(random, 1, i % 4 ? 3 : longest_stride));
            if (g_rand_int_range(random, 0, strides_per_check / 2) == 0)
                drive_to(drive, model->step - MIN(model->step, (uint64_t)longest_stride / 2));
            model_reach(model, model_heap_next_runtime(&model->heap, NULL));
        }
    }
}

TEST(a_marking_in_parts_lets_the_program_run_meanwhile) {
    g_autoptr(Drive) drive = drive_new("-Xmn16k -Xmx256k tests/samples/RandomGraph.java 3 150",
                                       (SessionSetup){.is_interactive = true});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Model *model = drive->model;
    uint32_t part_count = 0;
    while (model->phase != MODEL_ENDED) {
        analysis_forget(model);
        for (; !model_mark_some(model, (size_t)g_rand_int_range(random, 0, 2000)); part_count++) {
            assert_true(model_is_marking(model));
            drive_steps(drive, (uint64_t)g_rand_int_range(random, 1, 150));
            if (g_rand_int_range(random, 0, 20) == 0) drive_to(drive, model->step - MIN(model->step, 100));
        }
        check_everything(model, random);
    }
    assert_true(part_count > 100);
}

TEST(marks_follow_rings_weak_references_and_threads) {
    walk_through("-Xmx1m tests/samples/Lives.java 1 150", 120, 150);
}

TEST(marks_follow_collections) {
    walk_through("-Xmn16k -Xmx256k tests/samples/RandomGraph.java 2 150", 60, 300);
}

TEST(marks_follow_class_loaders) {
    walk_through("classes/Delegation.java", 8, 4);
}

TEST(the_forest_knows_each_root) {
    enum { COUNT = 200 };
    ForestNode nodes[COUNT] = {0};
    uint32_t parents[COUNT] = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        uint32_t node = (uint32_t)g_rand_int_range(random, 1, COUNT),
                 other = (uint32_t)g_rand_int_range(random, 1, COUNT);
        uint32_t root = other;
        while (parents[root]) root = parents[root];
        assert_int_equal(forest_root(nodes, other), root);
        if (!parents[node] && root != node) {
            forest_link(nodes, node, parents[node] = other);
        } else if (parents[node] && round % 16 == 0) {
            forest_cut(nodes, node);
            parents[node] = 0;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_forest_knows_each_root),
        cmocka_unit_test(marks_follow_rings_weak_references_and_threads),
        cmocka_unit_test(marks_follow_collections),
        cmocka_unit_test(a_marking_in_parts_lets_the_program_run_meanwhile),
        cmocka_unit_test(marks_follow_class_loaders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
