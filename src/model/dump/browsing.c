#include "model/dump/browsing.h"

#include "model/state/spelling.h"

enum { ROWS_AT_ONCE = 25, MOST_VALUES = 1000 };

void browsing_list_classes(Browsing *browsing, DumpOrder order, const char *part) {
    g_autoptr(GPtrArray) all = dump_histogram(browsing->dump, order);
    g_autofree char *wanted = g_utf8_casefold(part, -1);
    browsing->order = order;
    g_ptr_array_set_size(browsing->histogram, 0);
    for (guint i = 0; i < all->len; i++) {
        g_autofree char *name = g_utf8_casefold(((const DumpClass *)all->pdata[i])->name, -1);
        if (strstr(name, wanted)) g_ptr_array_add(browsing->histogram, all->pdata[i]);
    }
}

/* ---- The selected object ---- */

static void show(Browsing *browsing, DumpIndex object) {
    browsing->selected = object;
    g_array_unref(browsing->path);
    g_array_unref(browsing->values);
    browsing->path = dump_path(browsing->dump, object);
    browsing->values = dump_values(browsing->dump, object, MOST_VALUES);
    g_array_set_size(browsing->targets, 0);
    for (guint i = 0; i < browsing->values->len; i++) {
        DumpIndex target =
            dump_target(browsing->dump, object, &g_array_index(browsing->values, DumpValue, i));
        g_array_append_val(browsing->targets, target);
    }
}

static void draw_selected(Browsing *browsing) {
    dump_model_free(browsing->drawn);
    browsing->drawn = dump_model_new(browsing->dump, browsing->selected);
}

void browsing_select_in_place(Browsing *browsing, DumpIndex object) {
    if (object == DUMP_NONE || object == browsing->selected) return;
    if (browsing->selected != DUMP_NONE) g_array_append_val(browsing->visited, browsing->selected);
    show(browsing, object);
}

void browsing_select(Browsing *browsing, DumpIndex object) {
    if (object == DUMP_NONE) return;
    browsing_select_in_place(browsing, object);
    draw_selected(browsing);
}

void browsing_go_back(Browsing *browsing) {
    if (!browsing->visited->len) return;
    show(browsing, g_array_index(browsing->visited, DumpIndex, --browsing->visited->len));
    draw_selected(browsing);
}

size_t browsing_selected_row(const Browsing *browsing) {
    size_t row = 0;
    while (row < browsing->rows->len && browsing_row(browsing, row)->object != browsing->selected) row++;
    return row;
}

/* ---- Rows ---- */

/* Inserts at `place` the next rows of that depth, after the siblings that are there already. */
static void insert_rows(Browsing *browsing, guint place, uint32_t depth) {
    uint32_t shown = 0, total;
    guint first = place;
    for (; first > 0 && browsing_row(browsing, first - 1)->depth >= depth; first--)
        shown += browsing_row(browsing, first - 1)->depth == depth;
    g_autoptr(GArray) objects = dump_largest(browsing->dump, first ? NULL : browsing->class,
                                             first ? browsing_row(browsing, first - 1)->object : DUMP_ROOTS,
                                             2 * shown + ROWS_AT_ONCE, &total);
    for (guint i = shown; i < objects->len; i++)
        g_array_insert_vals(browsing->rows, place++,
                            &(DumpRow){g_array_index(objects, DumpIndex, i), .depth = depth}, 1);
    if (total > objects->len)
        g_array_insert_vals(browsing->rows, place,
                            &(DumpRow){DUMP_NONE, depth, .hidden = total - objects->len}, 1);
}

void browsing_toggle(Browsing *browsing, size_t row) {
    if (row >= browsing->rows->len) return;
    DumpRow was = *browsing_row(browsing, row);
    guint next = (guint)row + 1, end = next;
    browsing_row(browsing, row)->is_open = !was.is_open;
    if (was.object == DUMP_NONE) {
        g_array_remove_index(browsing->rows, (guint)row);
        insert_rows(browsing, (guint)row, was.depth);
    } else if (!was.is_open) {
        insert_rows(browsing, next, was.depth + 1);
    } else {
        while (end < browsing->rows->len && browsing_row(browsing, end)->depth > was.depth) end++;
        g_array_remove_range(browsing->rows, next, end - next);
    }
}

void browsing_choose_class(Browsing *browsing, const DumpClass *class) {
    browsing->class = class;
    g_array_set_size(browsing->rows, 0);
    insert_rows(browsing, 0, 0);
    if (!browsing->rows->len) return;
    browsing_select(browsing, class ? browsing_row(browsing, 0)->object : browsing->suspect);
    /* The way to the suspect is through the first child of each. */
    for (size_t row = 0; !class && row < browsing->rows->len; row++) {
        browsing_toggle(browsing, row);
        if (browsing_row(browsing, row)->object == browsing->suspect) break;
    }
}

/* ---- Words ---- */

/* The nearest static field on the path, which is what a programmer will look for; or else the root's frame.
 */
static char *spell_holder(const Browsing *browsing) {
    const Dump *dump = browsing->dump;
    const DumpLink *links = (const DumpLink *)browsing->path->data;
    for (guint i = browsing->path->len - 1; i > 0; i--) {
        const DumpClass *class =
            dump_class_at(dump, dump_object(dump, dump->referrer[links[i].object])->address);
        if (class && links[i].reference.is_static && *links[i].reference.name != '<')
            return g_strdup_printf(_("It is held through the static field %s.%s."), class->name,
                                   links[i].reference.name);
    }
    const DumpRoot *root = dump_root_of(dump, links[0].object);
    const char *frame = dump_root_frame(dump, root);
    return frame ? g_strdup_printf(_("It is held through a local variable of %s."), frame)
                 : g_strdup_printf(_("Its GC root is %s."), _(dump_root_kind(root).title));
}

char *browsing_sentence(const Browsing *browsing) {
    const Dump *dump = browsing->dump;
    if (browsing->selected == DUMP_NONE)
        return g_strdup(_("No object in this dump can be reached from a GC root."));
    g_autofree char *title = dump_title(dump, browsing->selected);
    if (!browsing->path->len)
        return g_strdup_printf(_("No strong reference leads from a GC root to this %s, so it is no leak."),
                               title);
    uint64_t retained = dump_retained(dump, browsing->selected);
    g_autofree char *size = spell_size(retained), *holder = spell_holder(browsing);
    double percent = 100 * (double)retained / (double)dump_retained(dump, DUMP_ROOTS);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    browsing->selected == browsing->suspect
                        ? _("Memory piles up in this %s, which keeps %s alive: %.1f%% of the live heap.")
                        : _("This %s keeps %s alive: %.1f%% of the live heap."),
                    title, size, percent);
    spell_sentence(text, holder);
    return g_string_free(text, false);
}

/* ---- Its life ---- */

Browsing *browsing_open(const char *path, DumpProgress *progress, Error *error) {
    Dump *dump = dump_open(path, progress, error);
    if (!dump) return NULL;
    Browsing *browsing = g_new(Browsing, 1);
    *browsing = (Browsing){dump,
                           dump_suspect(dump),
                           .histogram = dump_histogram(dump, DUMP_BY_SHALLOW),
                           .rows = g_array_new(false, false, sizeof(DumpRow)),
                           .selected = DUMP_NONE,
                           .path = g_array_new(false, false, sizeof(DumpLink)),
                           .values = g_array_new(false, false, sizeof(DumpValue)),
                           .targets = g_array_new(false, false, sizeof(DumpIndex)),
                           .visited = g_array_new(false, false, sizeof(DumpIndex))};
    browsing_choose_class(browsing, NULL);
    return browsing;
}

void browsing_free(Browsing *browsing) {
    if (!browsing) return;
    GArray *arrays[] = {browsing->rows, browsing->path, browsing->values, browsing->targets,
                        browsing->visited};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_ptr_array_unref(browsing->histogram);
    dump_model_free(browsing->drawn);
    dump_free(browsing->dump);
    g_free(browsing);
}
