#include "lessons/editor/sequence.h"

#include "model/json/json.h"

static const char *const run_members[] = {"program", "flags", "arguments", "input", "versus", NULL};
static const char *const look_members[] = {"view", "panels", "zoom", NULL};

/* ---- Members ---- */

void json_set_first(cJSON *object, const char *name, cJSON *item) {
    json_set(object, name, NULL);
    if (!item) return;
    cJSON_AddItemToObject(object, name, item);
    cJSON_InsertItemInArray(object, 0, cJSON_DetachItemViaPointer(object, item));
}

static void copy_member(cJSON *to, const cJSON *from, const char *name) {
    json_set(to, name, cJSON_Duplicate(json_member(from, name), true));
}

/* Those that `from` lacks are removed. It may be NULL. */
static void copy_members(cJSON *to, const cJSON *from, const char *const *names) {
    for (; *names; names++) copy_member(to, from, *names);
}

static bool names_run(const cJSON *node) {
    for (const char *const *name = run_members; *name; name++)
        if (json_member(node, *name)) return true;
    return false;
}

/* These two give what holds at a node, as the lesson's reader finds it. `before` may be NULL. */

static cJSON *run_at(const cJSON *node, const cJSON *before) {
    cJSON *run = cJSON_CreateObject();
    copy_members(run, names_run(node) ? node : before, run_members);
    if (!json_member(run, "program")) copy_member(run, before, "program");
    return run;
}

static cJSON *look_at(const cJSON *node, const cJSON *before) {
    cJSON *look = cJSON_CreateObject();
    cJSON_AddStringToObject(look, "view", view_name(VIEW_OVERVIEW));
    bool is_replaced = false;
    for (const char *const *name = look_members; *name; name++) {
        is_replaced |= json_member(node, *name) != NULL;
        if (is_replaced || before) copy_member(look, is_replaced ? node : before, *name);
    }
    return look;
}

void stop_set_way(cJSON *node, const char *at, uint64_t steps) {
    json_set(node, "until", NULL);
    json_set_first(node, "steps", steps ? cJSON_CreateNumber((double)steps) : NULL);
    json_set_first(node, "at", at ? cJSON_CreateString(at) : NULL);
}

/* ---- Runs and choices ---- */

static const char *input_of(const cJSON *run) {
    const char *input = cJSON_GetStringValue(json_member(run, "input"));
    return input ? input : "";
}

bool runs_agree(const cJSON *run, const cJSON *other) {
    g_autoptr(cJSON) copy = cJSON_Duplicate(run, true);
    copy_member(copy, other, "input");
    return cJSON_Compare(copy, other, true) && (g_str_has_prefix(input_of(run), input_of(other)) ||
                                                g_str_has_prefix(input_of(other), input_of(run)));
}

static GArray *choices_new(const GArray *first, guint count) {
    GArray *choices = g_array_new(false, false, sizeof(ThreadChoice));
    return count ? g_array_append_vals(choices, first->data, count) : choices;
}

static ThreadChoice choice_at(const GArray *choices, guint index) {
    return g_array_index(choices, ThreadChoice, index);
}

static bool begins_with(const GArray *choices, const GArray *first) {
    for (guint i = 0; i < first->len; i++)
        if (i == choices->len || choice_at(choices, i).step != choice_at(first, i).step ||
            choice_at(choices, i).thread != choice_at(first, i).thread)
            return false;
    return true;
}

bool choices_are_equal(const GArray *choices, const GArray *others) {
    return choices->len == others->len && begins_with(choices, others);
}

/* Whether its run comes to it by way of the other. */
static bool comes_after(const Entry *entry, const Entry *before) {
    guint made = before->choices->len;
    return cJSON_Compare(entry->run, before->run, true) && before->moment.step <= entry->moment.step &&
           begins_with(entry->choices, before->choices) &&
           (made == entry->choices->len || before->moment.step <= choice_at(entry->choices, made).step);
}

/* The same with no more than one choice, which is made as the other is left. */
static bool can_follow(const Entry *entry, const Entry *before) {
    if (!before || !comes_after(entry, before)) return false;
    guint made = before->choices->len, more = entry->choices->len - made;
    return more == 0 || (more == 1 && choice_at(entry->choices, made).step == before->moment.step);
}

/* ---- Taking them out ---- */

void entry_free(void *pointer) {
    Entry *entry = pointer;
    cJSON_Delete(entry->node);
    cJSON_Delete(entry->run);
    cJSON_Delete(entry->look);
    if (entry->choices) g_array_unref(entry->choices);
    g_free(entry);
}

Entry *entry_new(cJSON *node, const cJSON *run, const cJSON *look, const GArray *choices, uint64_t step) {
    Entry entry = {node,
                   {.step = step},
                   cJSON_Duplicate(run, true),
                   cJSON_Duplicate(look, true),
                   .choices = run ? choices_new(choices, choices ? choices->len : 0) : NULL};
    return g_memdup2(&entry, sizeof entry);
}

static Entry *entry_of_stop(const Draft *draft, size_t index, const Entry *before) {
    const cJSON *node = draft_node(draft, index);
    g_autoptr(cJSON) run = run_at(node, before ? before->run : draft->now.root);
    g_autoptr(cJSON) look = look_at(node, before ? before->look : NULL);
    bool goes_on = before && !names_run(node);
    Entry *entry = entry_new(cJSON_Duplicate(node, true), run, look, goes_on ? before->choices : NULL, 0);
    entry->moment = *draft_moment(draft, index);
    entry->leader = before ? before->node : NULL;
    entry->from = goes_on ? before->moment.step : 0;
    entry->starts_run = !goes_on;
    entry->has_way = true;
    ThreadChoice choice = {entry->from, entry->moment.chosen};
    if (choice.thread) g_array_append_val(entry->choices, choice);
    return entry;
}

cJSON *draft_run_at(const Draft *draft, size_t stop) {
    cJSON *run = run_at(draft->now.root, NULL);
    for (size_t i = 0; i <= stop; i++) {
        g_autoptr(cJSON) before = run;
        run = run_at(draft_node(draft, i), before);
    }
    return run;
}

Sequence *sequence_of(const Draft *draft) {
    Sequence *sequence = g_ptr_array_new_with_free_func(entry_free);
    const Entry *before = NULL;
    for (size_t i = 0; i < draft_count(draft); i++) {
        Entry *entry = draft->lesson->stops[i].is_text
                           ? entry_new(cJSON_Duplicate(draft_node(draft, i), true), NULL, NULL, NULL, 0)
                           : entry_of_stop(draft, i, before);
        g_ptr_array_add(sequence, entry);
        if (entry->run) before = entry;
    }
    return sequence;
}

/* ---- Inserting ---- */

static void share_input(Sequence *sequence, Entry *entry) {
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < sequence->len; i++) {
            cJSON *run = sequence_entry(sequence, i)->run;
            if (!run || !runs_agree(run, entry->run)) continue;
            bool is_longer = strlen(input_of(run)) > strlen(input_of(entry->run));
            copy_member(is_longer ? entry->run : run, is_longer ? run : entry->run, "input");
        }
    }
}

/* The first stop from that index on that is no slide of text, or NULL. */
static const Entry *next_of_run(const Sequence *sequence, size_t index) {
    while (index < sequence->len && !sequence_entry(sequence, index)->run) index++;
    return index < sequence->len ? sequence_entry(sequence, index) : NULL;
}

/* The index at which it can stand with the least disturbance. `before` is the stop that it goes on from. */
static size_t find_place(const Sequence *sequence, const Entry *entry, size_t near, const Entry **before) {
    size_t place = NO_STOP;
    for (size_t i = 0; i < sequence->len; i++) {
        const Entry *own = sequence_entry(sequence, i), *next = next_of_run(sequence, i + 1);
        if (!own->run || !comes_after(entry, own)) continue;
        if (next && !next->starts_run && !can_follow(next, entry)) continue;
        place = i + 1;
        *before = own;
        if (i == near && own->moment.step == entry->moment.step) break;
    }
    if (place != NO_STOP) {
        while (place < sequence->len && !sequence_entry(sequence, place)->run && near != NO_STOP &&
               near >= place)
            place++;
        return place;
    }
    for (size_t i = 0; i < sequence->len; i++) {
        const Entry *own = sequence_entry(sequence, i);
        if (own->run && own->starts_run && can_follow(own, entry)) return i;
    }
    return sequence->len;
}

size_t sequence_insert(Sequence *sequence, Entry *entry, size_t near) {
    const Entry *before = NULL;
    share_input(sequence, entry);
    size_t place = find_place(sequence, entry, near, &before);
    for (guint i = before ? before->choices->len : 0; i < entry->choices->len; i++) {
        uint64_t step = choice_at(entry->choices, i).step;
        if (before && before->choices->len == i && before->moment.step == step) continue;
        cJSON *node = cJSON_CreateObject();
        cJSON_AddStringToObject(node, "caption", _("From here, the run could go on in more than one way."));
        g_autoptr(GArray) made = choices_new(entry->choices, i);
        g_ptr_array_insert(sequence, (gint)place++, entry_new(node, entry->run, entry->look, made, step));
    }
    g_ptr_array_insert(sequence, (gint)place, entry);
    return place;
}

/* ---- Putting them back ---- */

/* Whether the way that it has still leads to its moment if it begins at that step. */
static bool way_holds(const Entry *entry, uint64_t from) {
    if (!entry->has_way) return false;
    if (from == entry->from || entry->moment.is_missed) return true;
    const cJSON *steps = json_member(entry->node, "steps");
    uint64_t step_of_point = entry->moment.step - (steps ? (uint64_t)steps->valuedouble : 0);
    return json_member(entry->node, "at") &&
           (from < entry->from || (!json_member(entry->node, "until") && from <= step_of_point));
}

static void put_way(Entry *entry, const Entry *before) {
    bool makes_choice = before && entry->choices->len > before->choices->len;
    uint32_t chosen = makes_choice ? choice_at(entry->choices, before->choices->len).thread : 0;
    if (chosen != entry->moment.chosen || !before)
        copy_members(entry->node, NULL, (const char *[]){"thread", "read", NULL});
    bool holds = chosen == entry->moment.chosen && way_holds(entry, before ? before->moment.step : 0);
    entry->moment.chosen = chosen;
    if (holds) return;
    g_autofree char *step = g_strdup_printf("%" PRIu64, entry->moment.step);
    stop_set_way(entry->node, step, 0);
    entry->moment.is_unnamed = true;
}

/* The first run is the lesson's own. */
static void put_run(Entry *entry, const Entry *before, cJSON *root) {
    g_autoptr(cJSON) found = run_at(entry->node, before ? before->run : root);
    bool is_written = before ? names_run(entry->node) : entry->has_way && !entry->leader;
    if (is_written && cJSON_Compare(found, entry->run, true)) return;
    copy_members(entry->node, NULL, run_members);
    if (!before) copy_members(root, entry->run, run_members);
    for (size_t i = G_N_ELEMENTS(run_members) - 1; before && i-- > 0;)
        json_set_first(entry->node, run_members[i],
                       cJSON_Duplicate(json_member(entry->run, run_members[i]), true));
}

static bool put_stop(Entry *entry, const Entry *before, cJSON *root) {
    bool is_undisturbed = entry->has_way && entry->leader == (before ? before->node : NULL);
    bool goes_on = can_follow(entry, before) && !(is_undisturbed && entry->starts_run);
    if (is_undisturbed && entry->moment.is_missed) goes_on = !entry->starts_run;
    if (!goes_on && entry->choices->len) return false;
    put_way(entry, goes_on ? before : NULL);
    if (goes_on)
        copy_members(entry->node, NULL, run_members);
    else
        put_run(entry, before, root);
    g_autoptr(cJSON) look = look_at(entry->node, before ? before->look : NULL);
    if (!cJSON_Compare(look, entry->look, true)) copy_members(entry->node, entry->look, look_members);
    return true;
}

/* Where the stop with its answer has gone, or no longer comes later, a question is answered at the next. */
static void mend_answer(const Sequence *sequence, size_t index) {
    cJSON *node = sequence_entry(sequence, index)->node;
    for (size_t i = index + 1; i < sequence->len; i++)
        if (cJSON_Compare(json_member(node, "answer_at"),
                          json_member(sequence_entry(sequence, i)->node, "id"), true))
            return;
    json_set(node, "answer_at", NULL);
}

bool sequence_put(Sequence *sequence, Draft *draft, Error *error) {
    cJSON *root = draft->now.root, *stops = cJSON_CreateArray();
    json_set(root, "stops", NULL);
    g_array_set_size(draft->now.moments, 0);
    draft->revision++;
    const Entry *before = NULL;
    bool is_put = true;
    for (guint i = 0; i < sequence->len && is_put; i++) {
        Entry *entry = sequence_entry(sequence, i);
        is_put = !entry->run || put_stop(entry, before, root);
        if (entry->run) before = entry;
        mend_answer(sequence, i);
        cJSON_AddItemToArray(stops, cJSON_Duplicate(entry->node, true));
        g_array_append_val(draft->now.moments, entry->moment);
    }
    json_set(root, "stops", stops);
    return is_put ||
           error_set(error, _("A later stop depends on the thread or the value that is chosen at an earlier "
                              "one. Those stops must stay, and keep their order."));
}
