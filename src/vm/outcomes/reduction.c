#include "vm/outcomes/reduction.h"

#include "vm/outcomes/conflicts.h"

enum {
    MOST_TRANSITIONS = 200 * 1000, /* of a run; beyond them it goes its usual way, unobserved */
    MOST_TOUCHES = 1000 * 1000,
    LARGEST_FOOTPRINT = 512, /* a larger one is taken to conflict with everything */
};

/* What a thread's next transition touches, over all of its choices. */
typedef struct {
    uint32_t thread;
    GArray *touches; /* NULL if it conflicts with everything */
} Footprint;

/* The state before one transition of the present run. */
typedef struct {
    ThreadSet enabled;
    ThreadSet wanted, tried;
    ThreadSet asleep;  /* all the runs that begin with one of these have been covered elsewhere */
    ThreadPosition at; /* where the thread that goes on stands */
    uint32_t thread;
    GArray *footprints; /* of Footprint, for those that have been tried; or NULL */
} Node;

typedef struct {
    uint32_t node, taken, count;
} Choice;

struct Reduction {
    Strategy strategy;
    uint32_t epoch;
    GArray *nodes, *choices; /* the path to the present run */
    uint32_t first_new;      /* the node from which on it differs from the one before */

    RunLog log;
    uint32_t choice_count;
    GArray *sleepers; /* of Footprint, borrowed from the nodes */
    bool is_full, has_strayed, has_new_epoch;
};

static Node *node_at(const Reduction *reduction, uint32_t index) {
    return &g_array_index(reduction->nodes, Node, index);
}

/* ---- Sleep sets ---- */

static bool changes(Touch touch) {
    return touch.kind >= TOUCH_ACQUIRE;
}

static bool conflicts_with(const RunLog *log, uint32_t index, const Footprint *footprint) {
    const Transition *transition = &g_array_index(log->transitions, Transition, index);
    if (!footprint->touches || transition->is_barrier) return true;
    for (uint32_t i = transition->first_touch; i < log_touches_end(log, index); i++) {
        Touch touch = g_array_index(log->touches, Touch, i);
        for (guint k = 0; k < footprint->touches->len; k++) {
            Touch other = g_array_index(footprint->touches, Touch, k);
            if (touch.place == other.place && (changes(touch) || changes(other))) return true;
        }
    }
    return false;
}

/* Those that have been tried before the latest transition fall asleep, and those that it conflicts with wake.
 */
static ThreadSet update_sleepers(Reduction *reduction, uint32_t latest) {
    const Node *node = node_at(reduction, latest);
    for (guint i = 0; node->footprints && i < node->footprints->len; i++) {
        const Footprint *footprint = &g_array_index(node->footprints, Footprint, i);
        if (footprint->thread != node->thread) g_array_append_val(reduction->sleepers, *footprint);
    }
    ThreadSet asleep = 0;
    for (guint i = reduction->sleepers->len; i-- > 0;) {
        const Footprint *sleeper = &g_array_index(reduction->sleepers, Footprint, i);
        if (conflicts_with(&reduction->log, latest, sleeper))
            g_array_remove_index_fast(reduction->sleepers, i);
        else
            asleep |= thread_set_of(sleeper->thread);
    }
    return asleep;
}

static void clear_footprint(gpointer footprint) {
    g_clear_pointer(&((Footprint *)footprint)->touches, g_array_unref);
}

static void note_footprint(Reduction *reduction, uint32_t index) {
    Node *node = node_at(reduction, index);
    if (!node->footprints) {
        node->footprints = g_array_new(false, false, sizeof(Footprint));
        g_array_set_clear_func(node->footprints, clear_footprint);
    }
    GArray *list = node->footprints;
    if (!list->len || g_array_index(list, Footprint, list->len - 1).thread != node->thread)
        g_array_append_vals(list, &(Footprint){node->thread, g_array_new(false, false, sizeof(Touch))}, 1);
    Footprint *footprint = &g_array_index(list, Footprint, list->len - 1);
    const Transition *transition = &g_array_index(reduction->log.transitions, Transition, index);
    uint32_t count = log_touches_end(&reduction->log, index) - transition->first_touch;
    if (footprint->touches && (transition->is_barrier || footprint->touches->len + count > LARGEST_FOOTPRINT))
        clear_footprint(footprint);
    if (footprint->touches && count)
        g_array_append_vals(footprint->touches,
                            &g_array_index(reduction->log.touches, Touch, transition->first_touch), count);
}

/* They name objects by their numbers. */
static void forget_footprints(Reduction *reduction) {
    for (guint i = 0; i < reduction->nodes->len; i++) {
        const GArray *list = node_at(reduction, i)->footprints;
        for (guint k = 0; list && k < list->len; k++) clear_footprint(&g_array_index(list, Footprint, k));
    }
}

/* ---- During a run ---- */

static uint32_t first_of(ThreadSet set) {
    return (uint32_t)__builtin_ctzll(set);
}

static ThreadSet find_enabled(const Control *control, const Participant *usual) {
    ThreadSet enabled = thread_set_of(usual->number);
    for (uint32_t i = 0; i < control->participants->len; i++)
        if (i != usual->number && participant_is_enabled(control_participant(control, i)))
            enabled |= thread_set_of(i);
    return enabled;
}

static bool add_node(Reduction *reduction, const Control *control, const Participant *usual,
                     ThreadSet asleep) {
    ThreadSet enabled = find_enabled(control, usual), awake = enabled & ~asleep;
    if (!awake) return false;
    uint32_t thread = awake & thread_set_of(usual->number) ? usual->number : first_of(awake);
    Node node = {.enabled = enabled,
                 .wanted = control->is_last_resort ? enabled : thread_set_of(thread),
                 .tried = thread_set_of(thread),
                 .asleep = asleep,
                 .at = control_participant(control, thread)->at,
                 .thread = thread};
    g_array_append_val(reduction->nodes, node);
    return true;
}

/* Whether the run has come to the same state as the one before it. */
static bool is_repeated(const Reduction *reduction, uint32_t index, const Control *control,
                        const Participant *usual) {
    Node *node = node_at(reduction, index);
    const Participant *participant = control_participant(control, node->thread);
    if (!participant || (participant != usual && !participant_is_enabled(participant))) return false;
    if (index == reduction->first_new) node->at = participant->at;
    return position_order(node->at) == position_order(participant->at);
}

static Participant *pick(Strategy *strategy, Control *control, Participant *usual) {
    Reduction *reduction = (Reduction *)strategy;
    uint32_t index = reduction->log.transitions->len;
    reduction->is_full |= index == MOST_TRANSITIONS || control->participants->len > MOST_SEARCHED_THREADS;
    if (reduction->is_full || reduction->has_strayed) return usual;
    ThreadSet asleep = index ? update_sleepers(reduction, index - 1) : 0;
    if (index == reduction->nodes->len && !add_node(reduction, control, usual, asleep)) return NULL;
    reduction->has_strayed = !is_repeated(reduction, index, control, usual);
    if (reduction->has_strayed) return usual;
    Participant *picked = control_participant(control, node_at(reduction, index)->thread);
    Transition transition = {.first_touch = reduction->log.touches->len,
                             .thread = (uint8_t)picked->number,
                             .is_barrier = picked == usual && control->is_last_resort};
    g_array_append_val(reduction->log.transitions, transition);
    return picked;
}

static uint32_t choose(Strategy *strategy, G_GNUC_UNUSED Control *control, uint32_t count) {
    Reduction *reduction = (Reduction *)strategy;
    if (reduction->is_full || reduction->has_strayed) return 0;
    Choice here = {reduction->log.transitions->len - 1, 0, count};
    if (reduction->choice_count == reduction->choices->len) g_array_append_val(reduction->choices, here);
    const Choice *choice = &g_array_index(reduction->choices, Choice, reduction->choice_count);
    reduction->has_strayed = choice->node != here.node || choice->count != count;
    reduction->choice_count += !reduction->has_strayed;
    return reduction->has_strayed ? 0 : choice->taken;
}

static void touch(Strategy *strategy, Touch touch) {
    Reduction *reduction = (Reduction *)strategy;
    reduction->is_full |= reduction->log.touches->len == MOST_TOUCHES;
    if (!reduction->is_full && !reduction->has_strayed) g_array_append_val(reduction->log.touches, touch);
}

Strategy *reduction_begin_run(Reduction *reduction, uint32_t epoch) {
    reduction->has_new_epoch |= epoch != reduction->epoch && reduction->nodes->len;
    if (epoch != reduction->epoch) forget_footprints(reduction);
    reduction->epoch = epoch;
    g_array_set_size(reduction->log.transitions, 0);
    g_array_set_size(reduction->log.touches, 0);
    g_array_set_size(reduction->sleepers, 0);
    reduction->choice_count = 0;
    reduction->is_full = reduction->has_strayed = false;
    return &reduction->strategy;
}

/* ---- After a run ---- */

/* If the later thread could go first but was not enabled, the earlier transition is what enabled it. */
static void want_reversal(void *context, uint32_t index, uint32_t thread, ThreadSet initials) {
    const Reduction *reduction = context;
    if (index >= reduction->nodes->len) return;
    Node *node = node_at(reduction, index);
    ThreadSet later = initials & thread_set_of(thread), possible = initials & node->enabled;
    if (later & ~node->enabled || !possible || possible & (node->wanted | node->asleep)) return;
    node->wanted |= later ? later : thread_set_of(first_of(possible));
}

static void add_pending_locks(RunLog *log, const Control *control) {
    for (uint32_t i = 0; i < control->participants->len; i++) {
        Touch touch = {participant_awaited_lock(control_participant(control, i)), TOUCH_ACQUIRE};
        if (!touch.place) continue;
        Transition pending = {.first_touch = log->touches->len, .thread = (uint8_t)i, .is_pending = true};
        g_array_append_val(log->transitions, pending);
        g_array_append_val(log->touches, touch);
    }
}

static void want_reversals(Reduction *reduction, const Control *control) {
    if (!reduction->nodes->len) return;
    if (!reduction->is_full && !reduction->has_strayed) {
        Node *last = node_at(reduction, reduction->nodes->len - 1);
        if (control->is_exiting) last->wanted |= last->enabled;
        add_pending_locks(&reduction->log, control);
    }
    conflicts_find_reversals(&reduction->log, MIN(control->participants->len, MOST_SEARCHED_THREADS),
                             reduction->first_new, want_reversal, reduction);
}

/* Moves the path on to the deepest choice or thread that has not been tried. */
static bool backtrack(Reduction *reduction) {
    GArray *choices = reduction->choices;
    for (uint32_t index = reduction->nodes->len; index-- > 0; g_array_set_size(reduction->nodes, index)) {
        reduction->first_new = index;
        for (; choices->len; g_array_set_size(choices, choices->len - 1)) {
            Choice *choice = &g_array_index(choices, Choice, choices->len - 1);
            if (choice->node < index) break;
            if (++choice->taken == choice->count) continue;
            note_footprint(reduction, index);
            return true;
        }
        Node *node = node_at(reduction, index);
        ThreadSet left = node->wanted & ~node->tried & ~node->asleep;
        if (!left) continue;
        note_footprint(reduction, index);
        node->thread = first_of(left);
        node->tried |= thread_set_of(node->thread);
        return true;
    }
    return false;
}

bool reduction_end_run(Reduction *reduction, const Run *run, bool meets[BOUND_COUNT]) {
    bool has_strayed = reduction->has_strayed || (run->end != RUN_CUT_OFF && !reduction->is_full &&
                                                  (reduction->log.transitions->len < reduction->nodes->len ||
                                                   reduction->choice_count < reduction->choices->len));
    /* A warmer VM may have found a cache of the JDK's filled, so the search begins again. */
    bool starts_over = has_strayed && reduction->has_new_epoch;
    g_array_set_size(reduction->nodes, starts_over ? 0 : reduction->log.transitions->len);
    g_array_set_size(reduction->choices, starts_over ? 0 : reduction->choice_count);
    if (starts_over) {
        reduction->first_new = 0;
        reduction->has_new_epoch = false;
        return true;
    }
    meets[BOUND_REPEATS] |= has_strayed;
    if (reduction->is_full)
        meets[run->control->participants->len > MOST_SEARCHED_THREADS ? BOUND_THREADS : BOUND_LENGTH] = true;
    want_reversals(reduction, run->control);
    return backtrack(reduction);
}

/* ---- Its life ---- */

static void clear_node(gpointer node) {
    g_clear_pointer(&((Node *)node)->footprints, g_array_unref);
}

Reduction *reduction_new(void) {
    Reduction *reduction = g_new(Reduction, 1);
    *reduction = (Reduction){
        .strategy = {.pick = pick, .choose = choose, .touch = touch},
        .nodes = g_array_new(false, false, sizeof(Node)),
        .choices = g_array_new(false, false, sizeof(Choice)),
        .log = {g_array_new(false, false, sizeof(Transition)), g_array_new(false, false, sizeof(Touch))},
        .sleepers = g_array_new(false, false, sizeof(Footprint))};
    g_array_set_clear_func(reduction->nodes, clear_node);
    return reduction;
}

void reduction_free(Reduction *reduction) {
    if (!reduction) return;
    g_array_unref(reduction->nodes);
    g_array_unref(reduction->choices);
    g_array_unref(reduction->log.transitions);
    g_array_unref(reduction->log.touches);
    g_array_unref(reduction->sleepers);
    g_free(reduction);
}
