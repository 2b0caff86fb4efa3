/* The strategy that follows a schedule. A decision that does not fit the run is passed over. */
#include "vm/schedule/strategy.h"

typedef struct {
    Strategy strategy;
    GArray *decisions;
    GArray *cursors; /* of guint, by thread: none of its decisions before this one is left */
} Follower;

/* The current thread's next decision, if it is due and of that kind. */
static const Decision *take_decision(Follower *follower, const Control *control, bool is_choice) {
    const Participant *current = control->current;
    if (current->number >= follower->cursors->len) g_array_set_size(follower->cursors, current->number + 1);
    guint *cursor = &g_array_index(follower->cursors, guint, current->number);
    for (; *cursor < follower->decisions->len; ++*cursor) {
        const Decision *decision = &g_array_index(follower->decisions, Decision, *cursor);
        if (decision->thread != current->number || position_order(decision->at) < position_order(current->at))
            continue;
        if (position_order(decision->at) > position_order(current->at) || decision->is_choice != is_choice)
            break;
        ++*cursor;
        return decision;
    }
    return NULL;
}

static Participant *pick(Strategy *strategy, Control *control, Participant *usual) {
    const Decision *decision = take_decision((Follower *)strategy, control, false);
    Participant *named = decision ? control_participant(control, decision->value) : NULL;
    return named && participant_is_enabled(named) ? named : usual;
}

static uint32_t choose(Strategy *strategy, Control *control, uint32_t count) {
    const Decision *decision = take_decision((Follower *)strategy, control, true);
    return decision && decision->value < count ? decision->value : 0;
}

Strategy *follower_new(GArray *decisions) {
    Follower *follower = g_new(Follower, 1);
    *follower =
        (Follower){{.pick = pick, .choose = choose}, decisions, g_array_new(false, true, sizeof(guint))};
    return &follower->strategy;
}

void follower_free(Strategy *strategy) {
    Follower *follower = (Follower *)strategy;
    if (!follower) return;
    g_array_unref(follower->decisions);
    g_array_unref(follower->cursors);
    g_free(follower);
}

bool schedule_has_fitted(const Vm *vm) {
    const Control *control = vm->scheduler.control;
    return !control || control->decisions->len == ((const Follower *)control->own_strategy)->decisions->len;
}
