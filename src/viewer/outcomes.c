#include "viewer/outcomes.h"

#include "platform/task.h"

#define POLL_TIME 0.05

static OutcomeTable *table_of(const Player *player) {
    return &player->view->outcome_table;
}

static void show(OutcomeTable *table, Outcomes *outcomes) {
    outcomes_free(table->outcomes);
    table->outcomes = outcomes;
    table->chosen = MIN(table->chosen, MAX(outcome_table_length(table), 1) - 1);
}

/* What has been typed so far, or all that a redirection has. */
static char *input_of(const Player *player) {
    if (!player->options.input) return session_all_input(player->session);
    GString *input = g_string_new(NULL);
    bool has_ended;
    for (Bytes more; input->len < MB &&
                     (more = redirected_input_read(player->options.input, input->len, &has_ended)).size;)
        g_string_append_len(input, (const char *)more.data, (gssize)more.size);
    return g_string_free(input, false);
}

static void start(Player *player, MemoryModelId memory_model, double seconds) {
    const Program *program = session_program(player->session);
    outcomes_end_search(player, false);
    if (!program) {
        view_complain(player->view, _("The program has not started, so there is nothing to search yet."));
        return;
    }
    g_autofree char *input = input_of(player);
    player->search = outcome_search_start(program, &player->options, memory_model, seconds, input);
    show(table_of(player), outcomes_new(memory_model, seconds));
    table_of(player)->is_open = true;
}

void outcomes_toggle(Player *player, G_GNUC_UNUSED Action action, G_GNUC_UNUSED double now) {
    OutcomeTable *table = table_of(player);
    table->is_open = !table->is_open;
    if (!table->is_open) return;
    transport_pause(player);
    player->view->input.is_typing = player->view->heap_form.is_open = false;
    g_free(table->schedule);
    table->schedule = g_strdup(player->options.vm.schedule);
    if (!table->outcomes) start(player, player->options.vm.memory_model, DEFAULT_SEARCH_SECONDS);
}

void outcomes_search_again(Player *player, Action action, G_GNUC_UNUSED double now) {
    start(player, (MemoryModelId)action.subject,
          action.index > 0 ? (double)action.index : DEFAULT_SEARCH_SECONDS);
}

void outcomes_stop(Player *player, G_GNUC_UNUSED Action action, G_GNUC_UNUSED double now) {
    if (player->search) outcome_search_stop(player->search);
}

bool outcomes_choose(Player *player, Action action) {
    OutcomeTable *table = table_of(player);
    const SearchFinding *finding = action.index < 0 ? NULL : outcome_table_row(table, (size_t)action.subject);
    if (!finding && action.index >= 0) return false;
    session_halt(player->session);
    run_options_set_schedule(&player->options, finding ? finding->schedule : NULL);
    if (finding) table->chosen = (size_t)action.subject;
    table->is_open = false;
    view_apply(player->view, (Action){.kind = view_action(VIEW_THREADS)});
    return true;
}

/* Takes in the last of what it has found. */
static void finish(Player *player) {
    const char *failure = outcome_search_failure(player->search);
    show(table_of(player), outcome_search_take_news(player->search));
    if (failure) view_complain(player->view, failure);
    table_of(player)->is_open &= !failure;
    g_clear_pointer(&player->search, outcome_search_free);
}

void outcomes_end_search(Player *player, bool keeps_table) {
    if (player->search) {
        outcome_search_finish(player->search);
        finish(player);
    }
    if (keeps_table) return;
    show(table_of(player), NULL);
    table_of(player)->is_open = false;
}

bool outcomes_update(Player *player, int64_t microseconds) {
    if (!player->search) return false;
    if (!outcome_search_work(player->search, microseconds)) {
        finish(player);
        return true;
    }
    Outcomes *news = outcome_search_take_news(player->search);
    if (news) show(table_of(player), news);
    return news && table_of(player)->is_open;
}

double outcomes_next_update(const Player *player) {
    return !player->search ? INFINITY : player->last_update + (tasks_are_cooperative() ? 0 : POLL_TIME);
}
