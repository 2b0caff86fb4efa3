/* A sampling profiler for mixed mode: does the program run compiled code? It looks at steps that are fixed
 * beforehand, so it finds the same whether or not they are traced. */
#include "base/scramble.h"
#include "vm/interpreter/frame.h"
#include "vm/trace/describe.h"

enum { FIRST_STRETCH_STEPS = 4, SAMPLES_PER_STRETCH = 32 };

void samples_start(Vm *vm) {
    if (!vm->compiler.is_on || !vm->tracer.channel) return;
    vm->tracer.stretch_steps = FIRST_STRETCH_STEPS;
    vm->tracer.next_sample = 1;
}

void describe_samples(Vm *vm) {
    const Tracer *tracer = &vm->tracer;
    tail_add(vm, tracer->stretches, tracer->stretch_count * sizeof(SampledStretch));
    describe_send(vm, (Event){EVENT_SAMPLES, .samples = {tracer->stretch_steps}});
}

static uint16_t add(uint32_t a, uint32_t b) {
    return (uint16_t)MIN(a + b, UINT16_MAX);
}

static void merge_stretches(Tracer *tracer) {
    for (size_t i = 0; i < SAMPLED_STRETCHES / 2; i++) {
        SampledStretch a = tracer->stretches[2 * i], b = tracer->stretches[2 * i + 1];
        tracer->stretches[i] =
            (SampledStretch){add(a.samples, b.samples), add(a.compiled_samples, b.compiled_samples),
                             add(a.compilations, b.compilations), add(a.deoptimisations, b.deoptimisations)};
    }
    memset(tracer->stretches + SAMPLED_STRETCHES / 2, 0, sizeof tracer->stretches / 2);
    tracer->stretch_steps *= 2;
}

/* The one that the next step lies in. Those before it are over. */
static SampledStretch *current_stretch(Vm *vm) {
    Tracer *tracer = &vm->tracer;
    uint64_t was_over = tracer->stretch_count * tracer->stretch_steps;
    while (tracer->step_count / tracer->stretch_steps >= SAMPLED_STRETCHES) merge_stretches(tracer);
    tracer->stretch_count = (uint32_t)(tracer->step_count / tracer->stretch_steps);
    if (tracer->is_on && tracer->stretch_count * tracer->stretch_steps != was_over) describe_samples(vm);
    return &tracer->stretches[tracer->stretch_count];
}

void samples_note_instruction(Thread *thread) {
    Tracer *tracer = &thread->vm->tracer;
    if (!tracer->next_sample || tracer->step_count < tracer->next_sample) return;
    SampledStretch *stretch = current_stretch(thread->vm);
    stretch->samples++;
    stretch->compiled_samples += thread->frame->method->compiled != NULL;

    /* Even gaps could keep time with a loop, and always meet the same instruction. */
    uint64_t gap = MAX(tracer->stretch_steps / SAMPLES_PER_STRETCH, 1);
    tracer->next_sample = tracer->step_count + 1 + scramble(tracer->step_count) % (2 * gap - 1);
}

void samples_note_step(Vm *vm, EventType type) {
    if (!vm->tracer.next_sample || (type != EVENT_COMPILE && type != EVENT_DEOPTIMISE)) return;
    SampledStretch *stretch = current_stretch(vm);
    uint16_t *count = type == EVENT_COMPILE ? &stretch->compilations : &stretch->deoptimisations;
    *count = add(*count, 1);
}
