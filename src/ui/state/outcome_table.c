#include "ui/state/view.h"

enum { ROWS_OF_A_PAGE = 8 };

static const FindingKind order[FINDING_KIND_COUNT] = {FINDING_DEADLOCK, FINDING_EXCEPTION, FINDING_ENDLESS,
                                                      FINDING_RACE, FINDING_OUTPUT};

size_t outcome_table_length(const OutcomeTable *table) {
    size_t length = 0;
    for (FindingKind kind = 0; table->outcomes && kind < FINDING_KIND_COUNT; kind++)
        length += table->outcomes->findings[kind]->len;
    return length;
}

const SearchFinding *outcome_table_row(const OutcomeTable *table, size_t row) {
    for (size_t i = 0; table->outcomes && i < G_N_ELEMENTS(order); i++) {
        const GPtrArray *list = table->outcomes->findings[order[i]];
        if (row < list->len) return list->pdata[row];
        row -= list->len;
    }
    return NULL;
}

static void move_by(View *view, int64_t distance) {
    OutcomeTable *table = &view->outcome_table;
    int64_t last = (int64_t)outcome_table_length(table) - 1;
    table->chosen = (size_t)MAX(MIN((int64_t)table->chosen + distance, last), 0);
    view->scrolls[PANE_OUTCOMES].is_held = false;
}

bool outcome_table_press(View *view, uint32_t key, Action *action) {
    const OutcomeTable *table = &view->outcome_table;
    if (!table->is_open || !table->outcomes || view->shows_keys) return false;
    MemoryModelId model = table->outcomes->memory_model;
    switch (key) {
    case KEY_UP: move_by(view, -1); break;
    case KEY_DOWN: move_by(view, 1); break;
    case KEY_PAGE_UP: move_by(view, -ROWS_OF_A_PAGE); break;
    case KEY_PAGE_DOWN: move_by(view, ROWS_OF_A_PAGE); break;
    case KEY_HOME: move_by(view, INT32_MIN); break;
    case KEY_END: move_by(view, INT32_MAX); break;
    case KEY_ENTER: *action = (Action){.kind = ACTION_OPEN_OUTCOME, .subject = table->chosen}; break;
    case KEY_LEFT:
    case KEY_RIGHT:
        model = (model + (key == KEY_LEFT ? MEMORY_MODEL_COUNT - 1 : 1)) % MEMORY_MODEL_COUNT;
        *action = (Action){.kind = ACTION_SEARCH_OUTCOMES, .subject = model};
        break;
    default: return false;
    }
    return true;
}

static void clear(View *view) {
    outcomes_free(view->outcome_table.outcomes);
    g_free(view->outcome_table.schedule);
}

static bool close_table(View *view) {
    bool was_open = view->outcome_table.is_open;
    view->outcome_table.is_open = false;
    return was_open;
}

const ViewFeature outcome_table_feature = {.clear = clear, .close = close_table};
