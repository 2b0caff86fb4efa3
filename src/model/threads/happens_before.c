#include "model/threads/happens_before.h"

enum { LATEST_RACES = 8 };

ActionSite model_current_site(const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    ActionSite site = {model->step, .thread = model->current.step.thread};
    for (uint32_t depth = thread ? thread->depth : 0; depth-- > 0 && !site.method;) {
        const ModelFrame *frame = &thread->frames[depth];
        if (!frame->method->owner->is_user) continue;
        site.method = frame->method->id;
        site.pc = frame->pc;
        site.is_in_library = depth + 1 < thread->depth;
    }
    return site;
}

static bool is_same_place(const ActionSite *site, const ActionSite *other) {
    return site->thread == other->thread && site->method == other->method && site->pc == other->pc;
}

int graph_find(const GArray *graph, const ActionSite *site, ObjectId object, uint32_t offset) {
    int at_step = NO_NODE, later_round = NO_NODE;
    for (int i = (int)graph->len; i-- > 0;) {
        const ActionNode *node = graph_node(graph, i);
        const ActionSite *own = &node->action.site;
        if (node->is_repeated && own->step > site->step && is_same_place(own, site)) later_round = i;
        if (own->step != site->step || own->thread != site->thread || node->action.kind == SYNC_DRAIN)
            continue;
        if (node->action.object == object && node->action.offset == offset) return i;
        if (at_step == NO_NODE) at_step = i;
    }
    return at_step == NO_NODE ? later_round : at_step;
}

/* ---- Building it ---- */

/* Among those of its step it goes first. */
static void insert_unless_there(GArray *graph, ActionNode node) {
    const ActionEvent *action = &node.action;
    if (!action->site.thread || graph_find(graph, &action->site, action->object, action->offset) != NO_NODE)
        return;
    guint index = 0;
    while (index < graph->len && graph_node(graph, (int)index)->action.site.step < action->site.step) index++;
    g_array_insert_val(graph, index, node);
}

/* A constant, such as System.out, is nothing that threads could disagree about. And a thread that ends locks
 * its Thread only to wake those that join it. */
static bool is_noise(const Model *model, const ActionEvent *action) {
    const ModelObject *locked =
        action->kind == SYNC_LOCK && !action->site.method ? model_object(model, action->object) : NULL;
    if (locked && model_class_extends(locked->class, "java.lang.Thread")) return true;
    if (action->has_edge || !sync_is_access(action->kind)) return false;
    SharedVariable variable = shared_variable_of_action(model, action);
    return variable_is(&variable, ACC_SYNTHETIC) ||
           (variable_is(&variable, ACC_STATIC) && variable_is(&variable, ACC_FINAL));
}

static bool is_plain_in_library(const ActionEvent *action) {
    return action->site.is_in_library && sync_is_access(action->kind) && action->order == ORDER_PLAIN;
}

static bool repeats(const ActionEvent *action, const ActionEvent *earlier) {
    if (!is_same_place(&action->site, &earlier->site)) return false;
    return (is_plain_in_library(action) && is_plain_in_library(earlier)) ||
           (action->kind == earlier->kind && action->is_stale == earlier->is_stale &&
            action->site.step != earlier->site.step);
}

/* Of a loop that no other thread and no edge has interrupted, the last round is enough. So is one action for
 * all the plain accesses of a call. */
static void absorb_earlier_round(GArray *graph, ActionNode *node) {
    for (int i = (int)graph->len; i-- > 0 && !node->action.has_edge && !node->is_repeated;) {
        const ActionEvent *earlier = &graph_node(graph, i)->action;
        if (earlier->site.thread != node->action.site.thread || earlier->has_edge) return;
        if (!repeats(&node->action, earlier)) continue;
        node->action.is_stale |= earlier->is_stale;
        node->is_repeated = true;
        g_array_remove_index(graph, (guint)i);
    }
}

/* A thread is shown to begin where it is started, however long it then waits for its first turn. */
static void add_action(GArray *graph, const ActionEvent *action) {
    ActionNode node = {*action, .source = NO_NODE};
    absorb_earlier_round(graph, &node);
    guint index = graph->len;
    if (action->kind == SYNC_BEGIN && action->has_edge) {
        node.action.site.step = action->source.step;
        while (index > 0 && graph_node(graph, (int)index - 1)->action.site.step > action->source.step)
            index--;
    }
    g_array_insert_val(graph, index, node);
}

static void add_sources(GArray *graph, const Model *model) {
    const ModelMemory *memory = &model->memory;
    for (uint32_t i = 0; i < memory->actions->len; i++) {
        const ActionEvent *action = memory_action(memory, i);
        ActionEvent source = {action->source, action->source_kind, action->order,
                              action->object, action->offset,      .type = action->type};
        if (action->has_edge && !is_noise(model, action) && (source.type || !sync_is_access(source.kind)))
            insert_unless_there(graph, (ActionNode){source, NO_NODE, .lacks_value = true});
    }
}

static void add_writes_in_doubt(GArray *graph, const Model *model) {
    g_autoptr(GArray) variables = model_shared_variables(model);
    for (uint32_t i = 0; i < variables->len; i++) {
        const SharedVariable *variable = &g_array_index(variables, SharedVariable, i);
        VersionsEvent at = variable->location;
        Version newest = variable_versions(model, variable).items[0];
        ActionEvent write = {newest.site, SYNC_WRITE, ORDER_PLAIN,          at.object,
                             at.offset,   at.type,    .value = newest.value};
        insert_unless_there(graph, (ActionNode){write, .source = NO_NODE});
    }
}

static void add_racing_access(GArray *graph, const RaceEvent *race, ActionSite site, bool writes) {
    ActionEvent access = {
        site, writes ? SYNC_WRITE : SYNC_READ, ORDER_PLAIN, race->object, race->offset, .type = 'I'};
    insert_unless_there(graph, (ActionNode){access, NO_NODE, .lacks_value = true});
}

GArray *model_action_graph(const Model *model) {
    const ModelMemory *memory = &model->memory;
    GArray *graph = g_array_new(false, false, sizeof(ActionNode));
    for (uint32_t i = 0; i < memory->actions->len; i++)
        if (!is_noise(model, memory_action(memory, i))) add_action(graph, memory_action(memory, i));
    add_writes_in_doubt(graph, model);
    add_sources(graph, model);
    for (uint32_t i = memory->races->len - MIN(memory->races->len, LATEST_RACES); i < memory->races->len;
         i++) {
        const RaceEvent *race = &memory_race(memory, i)->event;
        add_racing_access(graph, race, race->first, race->first_writes);
        add_racing_access(graph, race, race->second, race->second_writes);
    }
    for (int i = 0; i < (int)graph->len; i++) {
        const ActionEvent *action = &graph_node(graph, i)->action;
        int source =
            action->has_edge ? graph_find(graph, &action->source, action->object, action->offset) : NO_NODE;
        if (source < i) graph_node(graph, i)->source = source;
    }
    if (model_is_at(model, EVENT_READ)) {
        const ReadEvent *read = &model->current.read;
        ActionEvent next = {model_current_site(model), SYNC_READ, ORDER_PLAIN, read->object, read->offset,
                            .type = read->type};
        g_array_append_vals(graph, &(ActionNode){next, NO_NODE, .lacks_value = true}, 1);
    }
    return graph;
}

/* ---- Paths ---- */

static void *thread_of(const GArray *graph, int node) {
    return GUINT_TO_POINTER(graph_node(graph, node)->action.site.thread);
}

bool *graph_nodes_before(const GArray *graph, int node) {
    bool *is_before = g_new0(bool, graph->len);
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    is_before[node] = true;
    for (int i = node; i >= 0; i--) {
        if (!is_before[i] && !g_hash_table_contains(reached, thread_of(graph, i))) continue;
        is_before[i] = true;
        g_hash_table_add(reached, thread_of(graph, i));
        if (graph_node(graph, i)->source != NO_NODE) is_before[graph_node(graph, i)->source] = true;
    }
    is_before[node] = false;
    return is_before;
}

int graph_edge_that_orders(const GArray *graph, int earlier, ThreadId thread) {
    g_autofree bool *is_after = g_new0(bool, graph->len);
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    for (int i = earlier; i < (int)graph->len; i++) {
        const ActionNode *node = graph_node(graph, i);
        bool is_by_edge = node->source != NO_NODE && is_after[node->source];
        if (is_by_edge && node->action.site.thread == thread) return i;
        is_after[i] = i == earlier || is_by_edge || g_hash_table_contains(reached, thread_of(graph, i));
        if (is_after[i]) g_hash_table_add(reached, thread_of(graph, i));
    }
    return NO_NODE;
}
