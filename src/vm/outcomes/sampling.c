#include "vm/outcomes/sampling.h"

#include "base/scramble.h"

enum { DECISION_BITS = 7, LIBRARY_GAP = 4, CHOICE_GAP = 3 };

static uint64_t draw_below(Sampler *sampler, uint64_t limit) {
    return scramble(++sampler->state) % limit;
}

static bool may_decide(const Sampler *sampler, const Control *control) {
    return control->transition_count >= sampler->first && control->decisions->len < sampler->most_decisions;
}

static Participant *pick(Strategy *strategy, Control *control, Participant *usual) {
    Sampler *sampler = (Sampler *)strategy;
    uint64_t gap = usual != control->current ? 2 : sampler->gap * (usual->is_in_passing ? LIBRARY_GAP : 1);
    if (!may_decide(sampler, control) || draw_below(sampler, gap)) return usual;
    Participant *picked = usual;
    for (uint32_t i = 0, count = 0; i < control->participants->len; i++) {
        Participant *other = control_participant(control, i);
        if (other != usual && participant_is_enabled(other) && draw_below(sampler, ++count) == 0)
            picked = other;
    }
    return picked;
}

static uint32_t choose(Strategy *strategy, Control *control, uint32_t count) {
    Sampler *sampler = (Sampler *)strategy;
    return may_decide(sampler, control) && draw_below(sampler, CHOICE_GAP) == 0
               ? (uint32_t)draw_below(sampler, count)
               : 0;
}

/* Some faults need a few switches far apart, and others many close together. So each scale is as likely. */
Sampler sampler_new(uint64_t seed, uint64_t length) {
    Sampler sampler = {.strategy = {.pick = pick, .choose = choose}, .state = scramble(seed)};
    uint32_t scales = g_bit_storage((gulong)MIN(length, UINT32_MAX));
    sampler.first = draw_below(&sampler, 2) ? 0 : draw_below(&sampler, length + 1);
    sampler.gap = UINT64_C(2) << draw_below(&sampler, scales);
    sampler.most_decisions = 2U << draw_below(&sampler, DECISION_BITS);
    return sampler;
}
