/* The access layer and heap_check, on a VM that has run a program to its end. */
#include "replay/program/program.h"
#include "support/check.h"
#include "vm/heap/access.h"
#include "vm/heap/tlab.h"
#include "vm/loading/class.h"

typedef struct {
    RunOptions options;
    Program program;
    Vm *vm;
} Run;

static void run_to_end(Run *run, const char *flag, StoreHook *hook) {
    const char *words[] = {flag, "tests/samples/Stores.java", NULL};
    g_auto(Error) error = {0};
    if (!run_options_parse(&run->options, (char **)words, &error) ||
        !program_prepare(&run->options, &run->program, &error))
        fail_msg("%s", error.message);
    VmOptions options = program_vm_options(&run->program, &run->options);
    run->vm = vm_new(&options, NULL, &error);
    access_set_hook(&run->vm->heap, hook);
    assert_int_equal(vm_run(run->vm, &error).exit_status, 0);
    tlabs_make_walkable(run->vm);
}

static void run_clear(Run *run) {
    vm_free(run->vm);
    program_clear(&run->program);
    run_options_clear(&run->options);
}

/* ---- Stores ---- */

enum { FIRST_NUMBER = 770000, NUMBER_COUNT = 11 };

static struct { int count, volatile_count, old_value; } seen[NUMBER_COUNT];

static void note_store(Vm *vm, const Store *store) {
    int32_t value = store->type == 'I' ? value_load(store->new_value, 'I').i : 0;
    if (value < FIRST_NUMBER || value >= FIRST_NUMBER + NUMBER_COUNT) return;
    seen[value - FIRST_NUMBER].count++;
    seen[value - FIRST_NUMBER].volatile_count += store->is_volatile;
    seen[value - FIRST_NUMBER].old_value = access_load(vm, store->object, store->offset, 'I').i;
}

TEST(a_hook_sees_every_store_with_both_values_and_whether_it_is_volatile) {
    static const int expected[NUMBER_COUNT][3] = {
        [1] = {200, 0, 770002}, {200, 0, 770001}, {200, 200, 770004},
        {200, 200, 770003},     {1, 1, 0},        {1, 0, 0},
        {1, 0, 770006},         {1, 1, 0},        {1, 1, 770008},
        {1, 0, 770002}};
    static const char *const modes[] = {"-Xint", "-XX:CompileThreshold=10"};
    for (size_t mode = 0; mode < G_N_ELEMENTS(modes); mode++) {
        Run run = {0};
        memset(seen, 0, sizeof seen);
        run_to_end(&run, modes[mode], note_store);
        for (int i = 1; i < NUMBER_COUNT; i++) {
            assert_int_equal(seen[i].count, expected[i][0]);
            assert_int_equal(seen[i].volatile_count, expected[i][1]);
            assert_int_equal(seen[i].old_value, expected[i][2]);
        }
        run_clear(&run);
    }
}

/* ---- Broken heaps ---- */

/* Checks the heap while `place` holds `value`. */
static void assert_caught(Vm *vm, uint32_t *place, uint32_t value, const char *words) {
    uint32_t was = *place;
    *place = value;
    g_autofree char *problem = heap_check(vm, true);
    *place = was;
    assert_non_null(problem);
    assert_contains(problem, words);
    assert_null(heap_check(vm, true));
}

static Object *first_string(Vm *vm, const Space *space) {
    uint8_t *at = space->bottom;
    while (class_by_id(vm, ((Object *)at)->class_id) != vm->known.string) at += object_size(vm, (Object *)at);
    return (Object *)at;
}

TEST(a_broken_heap_is_caught) {
    Run run = {0};
    run_to_end(&run, "-Xmx64k", NULL);
    Vm *vm = run.vm;
    Heap *heap = &vm->heap;
    Object *string = first_string(vm, &heap->spaces[SPACE_RUNTIME]),
           *young = (Object *)heap->allocation_space->bottom;
    Ref *value = object_address(vm, object_ref(vm, string), vm->known.string_value);
    Object *bytes = object_at(vm, *value);

    assert_caught(vm, value, object_ref(vm, heap->to->bottom), "is not in the used part of any space");
    assert_caught(vm, &heap->pending_references, object_ref(vm, heap->allocation_space->top),
                  "what a root refers to");
    assert_caught(vm, &young->class_id, UINT32_MAX, "has no class");
    assert_caught(vm, &bytes->number, 0, "is no object");
    assert_caught(vm, (uint32_t *)&bytes->length, INT32_MAX, "has an impossible size");

    /* A store that goes round the barrier. The JDK's first strings point to nothing young. */
    heap->cards.is_dirty[card_of(&heap->cards, string)] = false;
    assert_caught(vm, value, object_ref(vm, young), "the card is clean");

    young->is_marked = true;
    g_autofree char *problem = heap_check(vm, false);
    assert_contains(problem, "is still marked");
    run_clear(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hook_sees_every_store_with_both_values_and_whether_it_is_volatile),
        cmocka_unit_test(a_broken_heap_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
