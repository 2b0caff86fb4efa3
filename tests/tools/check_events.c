/* Usage: check_events RING_SIZE KEYFRAME_INTERVAL [options] PROGRAM
 *
 * Traces a program and checks four things. A model that folds only the changes equals each keyframe, which
 * the VM reads straight from its memory. What an explanation foretells comes true. A recording could hold
 * each event. And no object that the model calls reachable is freed. */
#include "app/cli/options.h"
#include "classfile/bytecode.h"
#include "model/explain/explanation.h"
#include "model/folding/fold.h"
#include "model/heap/reachability.h"
#include "model/validation/validation.h"
#include "replay/session.h"
#include "support/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLLECTIONS_TO_CHECK = 20 };

typedef struct {
    Model *folded; /* it sees the first keyframe, and from then on only changes */
    bool is_in_keyframe;
    int keyframe_count;
    Validator *validator;

    Explanation *foretold; /* of the latest instruction, until the next step */
    Opcode opcode;
    ThreadId thread;
    uint32_t depth, next_pc;
} Checker;

static void require(bool holds, const Model *model, const char *problem, const char *detail) {
    if (holds) return;
    fprintf(stderr, "step %" PRIu64 ": %s: %s\n", model->step, problem, detail);
    _Exit(1);
}

/* ---- Keyframes ---- */

/* `model` is the session's, which does start afresh at each keyframe. */
static void fold_changes(Checker *checker, const Model *model, const Event *event) {
    if (event->type == EVENT_KEYFRAME) checker->is_in_keyframe = checker->keyframe_count++ > 0;
    bool closes_keyframe =
        checker->is_in_keyframe && (event_is_step(event->type) || event->type == EVENT_END);
    if (closes_keyframe) checker->is_in_keyframe = false;
    bool is_new_method =
        event->type == EVENT_METHOD && !id_list_get(checker->folded->metaspace.methods, event->method.id);
    if (!checker->is_in_keyframe || is_new_method) model_fold(checker->folded, event);
    if (!closes_keyframe) return;
    g_autofree char *difference = models_difference(checker->folded, model);
    require(!difference, model, "the folded model differs from the keyframe", difference);
}

static void check_freed(const Model *model, const Event *event) {
    if (event->freed.space == SPACE_RUNTIME || model->timeline.collection_count >= COLLECTIONS_TO_CHECK)
        return;
    const ObjectId *ids = (const ObjectId *)event->tail.data;
    for (size_t i = 0; i < event->tail.size / sizeof *ids; i++) {
        const ModelObject *object = model_object(model, ids[i]);
        require(model_reach(model, object) != REACH_STRONG, model, "a reachable object is freed",
                object->class->name);
    }
}

static void observe(void *context, const Model *model, const Event *event) {
    const Checker *checker = context;
    if (event->type != EVENT_GATE && event->type != EVENT_INPUT)
        require(validator_judge(checker->validator, model, event) == VERDICT_SOUND, model,
                "a recording could not hold this event", event_name(event->type));
    fold_changes(context, model, event);
    if (event->type == EVENT_FREED) check_freed(model, event);
}

/* ---- Explanations ---- */

static Value value_at(const Model *model, const ModelThread *thread, Location place) {
    if (place.kind == LOCATION_ELEMENT)
        return model_element(model_object(model, place.object), (int32_t)place.index);
    if (place.kind != LOCATION_LOCAL && place.kind != LOCATION_OPERAND) return (Value){0};
    return (place.kind == LOCATION_LOCAL ? model_local : model_operand)(&thread->frames[place.depth],
                                                                        place.index);
}

static bool is_nan(Value value) {
    return (value.type == SLOT_FLOAT || value.type == SLOT_DOUBLE) && isnan(value_real(value));
}

static void check_transfers(const Checker *checker, const Model *model, const ModelThread *thread) {
    for (uint32_t i = 0; i < checker->foretold->transfers->len; i++) {
        const Transfer *transfer = &g_array_index(checker->foretold->transfers, Transfer, i);
        Value actual = value_at(model, thread, transfer->to), expected = transfer->value;
        if (actual.type == SLOT_UNSET || expected.type == SLOT_UNSET) continue;
        bool is_same = actual.type == expected.type &&
                       (actual.bits == expected.bits || (is_nan(actual) && is_nan(expected)));
        require(is_same, model, "another value has arrived", checker->foretold->sentence);
    }
}

/* Only where the very next step shows the outcome. */
static void check_foretold(const Checker *checker, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    if (!checker->foretold || !model_is_at(model, EVENT_INSTRUCTION) || thread->id != checker->thread) return;
    const Explanation *foretold = checker->foretold;
    const ModelFrame *frame = model_top_frame(thread);
    const ModelCompiled *compiled = frame->method->compiled;
    if (compiled && compiled->provenance->loop_pc >= 0 && frame->pc == 0)
        return; /* it may have switched over */
    if (opcode_is_return(checker->opcode)) {
        if (thread->depth + 1 == checker->depth) check_transfers(checker, model, thread);
    } else if (thread->depth == checker->depth) {
        require(!foretold->throws, model, "nothing was thrown", foretold->sentence);
        uint32_t pc = foretold->jump >= 0 ? (uint32_t)foretold->jump : checker->next_pc;
        require(frame->pc == pc, model, "another instruction is next", foretold->sentence);
        if (!opcode_is_invoke(checker->opcode)) check_transfers(checker, model, thread);
    }
}

static void check_step(Checker *checker, const Model *model) {
    check_foretold(checker, model);
    g_clear_pointer(&checker->foretold, explanation_free);
    g_autoptr(Explanation) explanation = explanation_new(model);
    const char *sentence = explanation->sentence;
    bool is_whole =
        g_str_has_suffix(sentence, ".") && g_utf8_validate(sentence, -1, NULL) && !strstr(sentence, "(null)");
    require(is_whole && explanation->badge && explanation->caption, model, "the explanation is not whole",
            sentence);
    if (!model_is_at(model, EVENT_INSTRUCTION)) return;

    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = model_top_frame(thread);
    Bytecode instruction = bytecode_at(model_method_code(frame->method), frame->pc);
    checker->foretold = g_steal_pointer(&explanation);
    checker->opcode = instruction.opcode;
    checker->thread = thread->id;
    checker->depth = thread->depth;
    checker->next_pc = instruction.pc + instruction.length;
}

int main(int count, char **arguments) {
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    if (count < 4 || !options_parse(&options, arguments + 3, &error)) return 2;
    options.run.vm.keyframe_interval = strtoul(arguments[2], NULL, 10);
    g_autoptr(Model) folded = model_new();
    g_autoptr(Validator) validator = validator_new(SIZE_MAX);
    Checker checker = {.folded = folded, .validator = validator};
    SessionSetup setup = {
        .ring_size = strtoul(arguments[1], NULL, 10), .observer = observe, .context = &checker};
    g_autoptr(Session) session = session_new(&options.run, setup);
    const Model *model = session_model(session);

    for (uint64_t step = 0; session_finish(session, &error) && model->phase != MODEL_ENDED; step++) {
        require(model->step == step, model, "steps are not consecutive", "");
        check_step(&checker, model);
        session_go(session, GOAL_STEP);
    }
    require(!error.message, model, "the program did not start", error.message);
    check_step(&checker, model);
    require(checker.keyframe_count >= 2, model, "no keyframe was compared", "");
    return 0;
}
