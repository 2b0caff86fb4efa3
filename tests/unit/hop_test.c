/* Hops are only a shorter way to say the same. */
#include "app/cli/options.h"
#include "events/codec.h"
#include "export/run_writer.h"
#include "model/folding/fold.h"
#include "model/threads/sharing.h"
#include "replay/program/program.h"
#include "support/bare_run.h"
#include "support/check.h"
#include "support/driving.h"

#include <glib/gstdio.h>

enum { STEPS = 40000, LONGEST_STRIDE = 9 };

static void fold_event(BareRun *run, Encoder *encoder) {
    Event event;
    assert_true(channel_receive(run->channel, &event, G_TIME_SPAN_MINUTE));
    encoder_add(encoder, &event);
    model_fold(run->model, &event);
    if (event.type == EVENT_GATE) channel_open_gate(run->channel);
}

static void assert_same_frame(const Model *a, const Model *b) {
    const ModelFrame *x = model_current_frame(a), *y = model_current_frame(b);
    assert_int_equal(x->pc, y->pc);
    assert_int_equal(x->operand_count, y->operand_count);
    assert_memory_equal(x->slots, y->slots, (x->local_count + x->operand_count) * (sizeof(uint64_t) + 1));
}

static void assert_same_sharing(const Sharing *a, const Sharing *b) {
    assert_int_equal(a->next.step, b->next.step);
    assert_int_equal(a->places->len, b->places->len);
    for (guint i = 0; i < a->places->len; i++)
        assert_int_equal(g_array_index(a->places, Shared, i).last_step,
                         g_array_index(b->places, Shared, i).last_step);
}

/* Gives how many steps were taken in strides. */
static uint64_t compare_with_strides(VmOptions options) {
    g_autoptr(BareRun) single = bare_run_start(options, 0);
    g_autoptr(BareRun) striding = bare_run_start(options, 0);
    g_autoptr(Encoder) of_single = encoder_new();
    g_autoptr(Encoder) of_striding = encoder_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t hop_count = 0;
    while (striding->model->phase != MODEL_ENDED) {
        uint64_t most = (uint64_t)g_rand_int_range(random, 1, LONGEST_STRIDE);
        const Hop *hops = channel_peek_hops(striding->channel, &most);
        if (!hops) {
            fold_event(striding, of_striding);
            continue;
        }
        const Stride *stride =
            channel_receive_stride(striding->channel, model_longest_stride(striding->model, hops, most));
        hop_count += stride->count;
        encoder_add_hops(of_striding, stride->hops, stride->count);
        model_fold_stride(striding->model, stride);
        while (single->model->step < striding->model->step) fold_event(single, of_single);
        assert_same_frame(single->model, striding->model);
        assert_same_sharing(single->model->sharing, striding->model->sharing);
    }
    while (single->model->phase != MODEL_ENDED) fold_event(single, of_single);
    assert_null(bare_runs_difference(single, striding));
    Bytes expected = encoder_bytes(of_single), actual = encoder_bytes(of_striding);
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.data, expected.data, expected.size);
    return hop_count;
}

TEST(strides_give_the_same_model_and_the_same_bytes_as_their_events) {
    static const char *const sources[] = {"tests/programs/core/LocalSlots.java",
                                          "tests/programs/core/SwitchesAndJumps.java",
                                          "tests/programs/core/FloatingPoint.java", "tests/samples/Tug.java"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_auto(Error) error = {0};
        g_auto(Options) options = {0};
        Program program = {0};
        if (!options_parse(&options, (char *[]){(char *)sources[i], NULL}, &error) ||
            !program_prepare(&options.run, &program, &error))
            fail_msg("%s", error.message);
        VmOptions vm = program_vm_options(&program, &options.run);
        vm.max_steps = STEPS;
        vm.journal = journal_new();
        assert_true(compare_with_strides(vm) > 100);
        journal_free(vm.journal);
        program_clear(&program);
    }
}

static void save_event(void *writer, const Model *model, const Event *event) {
    run_writer_add(writer, model, event);
}

static void finish_saving(void *writer, bool is_whole) {
    assert_true(is_whole && run_writer_finish(writer, NULL));
}

static GBytes *saved_run(Session *session, bool takes_strides) {
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_autoptr(OutputFile) file = output_file_new(path, (char *[]){NULL}, NULL);
    g_autoptr(RunWriter) writer = run_writer_new(session, file);
    session_rerun(session,
                  (Listener){save_event, finish_saving, writer,
                             takes_strides ? run_writer_stride_observer(writer) : (StrideObserver){0}});
    assert_true(session_finish(session, NULL));
    char *bytes;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    assert_int_equal(g_remove(path), 0);
    return g_bytes_new_take(bytes, size);
}

TEST(and_the_same_recording) {
    static const char *const commands[] = {"state --max-steps 300000 tests/samples/Lulls.java",
                                           "state --max-steps 60000 tests/samples/Winding.java threads",
                                           "state --max-steps 30000 --into-library tests/samples/Tug.java"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Drive) drive = drive_new(commands[i], (SessionSetup){0});
        drive_to_point(drive, "end");
        g_autoptr(GBytes) spelled_out = saved_run(drive->session, false);
        g_autoptr(GBytes) in_strides = saved_run(drive->session, true);
        assert_true(g_bytes_equal(spelled_out, in_strides));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strides_give_the_same_model_and_the_same_bytes_as_their_events),
        cmocka_unit_test(and_the_same_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
