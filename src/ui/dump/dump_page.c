#include "ui/dump/dump_page.h"

#include "ui/views/objects/objects_view.h"

#define ROW_HEIGHT 26.0F
#define HEADING_HEIGHT 24.0F
#define FIGURE_WIDTH 78.0F
#define INDENT 14.0F
#define NARROW 760.0F
#define WIDE 980.0F /* of what the lists leave */
#define STRIP_HEIGHT 58.0F

enum { LONGEST_PREVIEW = 60 };

typedef struct {
    Scene *scene;
    const Browsing *browsing;
    const Dump *dump;
    bool is_still;
    DumpPanel shown;
} Page;

const char *dump_panel_title(const Browsing *browsing, DumpPanel panel) {
    const char *titles[] = {_("Class histogram"), browsing->class ? _("Instances") : _("Dominator tree"),
                            _("Objects"), _("Why it is alive"), _("What it holds")};
    return titles[panel];
}

/* ---- Parts of rows ---- */

static const char *shallow_help(void) {
    return _("The room that the objects themselves take in the heap.");
}

static const char *retained_help(void) {
    return _("What would be freed with them: the objects themselves, and all that can be reached only "
             "through them.");
}

static void take_figure(const Page *page, Rect *row, Color color, const char *figure) {
    put_fitted(page->scene, cut_right(row, FIGURE_WIDTH), ALIGN_RIGHT, sans(14), 11, color, figure);
}

static Rect take_heading(const Page *page, Rect *row, const char *title, const char *help, bool is_chosen) {
    const Theme *theme = page->scene->theme;
    Rect rect = cut_right(row, FIGURE_WIDTH);
    put_text(page->scene, rect, ALIGN_RIGHT, is_chosen ? bold(13) : medium(13),
             is_chosen ? theme->accent.ink : theme->muted, title);
    scene_help(page->scene, rect, title, help);
    return rect;
}

/* A line under a row, as long as its share. */
static void draw_share(const Page *page, Rect row, uint64_t part, uint64_t whole, Color color) {
    float width = whole ? row.width * (float)part / (float)whole : 0;
    if (width >= 2)
        draw_box(page->scene->list, (Rect){row.x, rect_bottom(row) - 3, width, 2.5F}, filled(color, 1));
}

static void put_object(const Page *page, Rect row, DumpIndex object) {
    Scene *scene = page->scene;
    const Theme *theme = scene->theme;
    const char *title = keep(scene, dump_title(page->dump, object)),
               *text = keep(scene, dump_text(page->dump, object));
    const char *address = format(scene, "0x%" PRIx64, dump_object(page->dump, object)->address);
    scene_help(scene, row, dump_class_of(page->dump, object)->name,
               format(scene, _("Object %u of the dump, at the address %s."), object, address));
    take_left(scene, &row, fitting(scene, mono(14), 11, title, row.width),
              page->dump->dominator[object] == DUMP_NONE ? theme->muted : theme->text, title);
    if (text && row.width > 40)
        put_text(scene, row, ALIGN_LEFT, mono(13), theme->string,
                 keep(scene, spell_quoted(text, LONGEST_PREVIEW)));
}

static void take_button(const Page *page, Rect *header, const char *label, const char *help,
                        BrowseVerb verb) {
    if (page->is_still) return;
    Rect rect = rect_inset(cut_right(header, measure(page->scene, medium(14), label) + 22), 0,
                           (header->height - 26) / 2);
    button(page->scene, rect, label, BUTTON_PLAIN, page_action(verb, 0));
    scene_help(page->scene, rect, label, help);
}

/* ---- Classes ---- */

static void draw_filter(const Page *page, Rect field) {
    Scene *scene = page->scene;
    const Theme *theme = scene->theme;
    const char *typed =
        format(scene, "%s%s", scene->view->debugging.finder.text->str, scene->view->input.composed->str);
    draw_box(scene->list, field, outlined((Tone){theme->accent.ink, theme->panel}, 6));
    field = rect_inset(field, 8, 4);
    cut_left(&field, put_text(scene, field, ALIGN_LEFT, sans(14), theme->text, typed).width);
    scene->picture->caret = cut_left(&field, 1.5F);
    draw_box(scene->list, scene->picture->caret, filled(theme->accent.ink, 0));
}

static void draw_class(const Page *page, Rect row, const DumpClass *class, bool has_retained) {
    Scene *scene = page->scene;
    const Theme *theme = scene->theme;
    Action choice = page_action(BROWSE_CLASS, class->number);
    row = draw_choice_row(scene, row, class == page->browsing->class, choice);
    draw_share(page, row, class->shallow, page->dump->total_bytes, theme->eden.ink);
    if (has_retained) take_figure(page, &row, theme->text, format_size(scene, class->retained));
    take_figure(page, &row, theme->text, format_size(scene, class->shallow));
    take_figure(page, &row, theme->text, format_count(scene, class->count));
    scene_help(scene, row, class->name, _("Click for its instances, and for what keeps the largest alive."));
    const char *dot = strrchr(class->name, '.'), *name = dot ? dot + 1 : class->name;
    take_left(scene, &row, fitting(scene, mono(14), 11, name, row.width), theme->text, name);
    const char *package = format(scene, "%.*s", dot ? (int)(dot - class->name) : 0, class->name);
    if (measure(scene, sans(12), package) <= row.width)
        put_text(scene, row, ALIGN_LEFT, sans(12), theme->muted, package);
}

static void classes_panel(const Page *page, Rect area) {
    Scene *scene = page->scene;
    const Browsing *browsing = page->browsing;
    Panel panel =
        panel_begin(scene, area, NULL, dump_panel_title(browsing, DUMP_CLASSES),
                    _("How many objects of each class the dump holds, and how large they are. A leak is "
                      "usually among the first rows. Click a heading to sort by it."));
    if (scene->view->debugging.finder.is_open)
        draw_filter(page, rect_inset(panel.header, 0, (panel.header.height - 26) / 2));
    else
        take_button(page, &panel.header, _("Find…"), _("Type part of a class's name"), BROWSE_FIND);
    const struct {
        const char *title, *help;
        DumpOrder order;
    } columns[] = {{_("Retained"), retained_help(), DUMP_BY_RETAINED},
                   {_("Shallow"), shallow_help(), DUMP_BY_SHALLOW},
                   {_("Instances"), _("How many there are, garbage included."), DUMP_BY_COUNT}};
    bool has_retained = area.width > 400;
    Rect headings = rect_inset(cut_top(&panel.inside, HEADING_HEIGHT), 10, 0);
    for (size_t i = !has_retained; i < G_N_ELEMENTS(columns); i++)
        scene_on_click(scene,
                       take_heading(page, &headings, columns[i].title, columns[i].help,
                                    browsing->order == columns[i].order),
                       page_action(BROWSE_ORDER, columns[i].order));
    guint chosen = 0;
    g_ptr_array_find(browsing->histogram, browsing->class, &chosen);
    RowRange range =
        rows_begin(scene, panel.inside, PANE_DUMP_CLASSES, ROW_HEIGHT, browsing->histogram->len, chosen);
    for (size_t i = range.first; i < range.end; i++)
        draw_class(page, row_at(range.content, ROW_HEIGHT, i), browsing->histogram->pdata[i], has_retained);
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- The dominator tree ---- */

static void draw_twisty(const Page *page, Rect rect, bool is_open) {
    Position at = rect_center(rect);
    const Position open[] = {{at.x - 5, at.y - 3}, {at.x + 5, at.y - 3}, {at.x, at.y + 4}},
                   shut[] = {{at.x - 3, at.y - 5}, {at.x + 4, at.y}, {at.x - 3, at.y + 5}};
    draw_polygon(page->scene->list, is_open ? open : shut, 3, page->scene->theme->muted);
}

static void draw_tree_row(const Page *page, Rect rect, size_t index) {
    Scene *scene = page->scene;
    const Theme *theme = scene->theme;
    const DumpRow *row = browsing_row(page->browsing, index);
    bool is_object = row->object != DUMP_NONE;
    Action toggle = page_action(BROWSE_TOGGLE, index);
    rect = draw_choice_row(scene, rect, is_object && row->object == page->browsing->selected,
                           is_object ? page_action(BROWSE_OBJECT, row->object) : toggle);
    Rect whole = rect;
    cut_left(&rect, MIN((float)row->depth * INDENT, rect.width / 3));
    Rect twisty = cut_left(&rect, 18);
    if (!is_object) {
        put_text(scene, rect, ALIGN_LEFT, sans(13), theme->accent.ink,
                 format(scene, _("%s more…"), format_count(scene, row->hidden)));
        return;
    }
    uint64_t retained = dump_retained(page->dump, row->object),
             shallow = dump_shallow(page->dump, row->object);
    draw_share(page, whole, retained, dump_retained(page->dump, DUMP_ROOTS), theme->old.ink);
    if (retained > shallow) {
        draw_twisty(page, twisty, row->is_open);
        scene_on_click(scene, rect_inset(twisty, -5, 0), toggle);
    }
    take_figure(page, &rect, retained ? theme->text : theme->muted,
                retained ? format_size(scene, retained) : _("garbage"));
    take_figure(page, &rect, theme->muted, format_size(scene, shallow));
    put_object(page, rect, row->object);
}

static void tree_panel(const Page *page, Rect area) {
    Scene *scene = page->scene;
    const Browsing *browsing = page->browsing;
    const char *help =
        _("An object dominates those that can be reached only through it, and they are listed under it. "
          "The largest come first, so the top rows lead to where memory piles up.");
    Panel panel = panel_begin(scene, area, NULL, dump_panel_title(browsing, DUMP_ROWS), help);
    if (browsing->class) take_button(page, &panel.header, _("Dominator tree"), help, BROWSE_TREE);
    Rect headings = rect_inset(cut_top(&panel.inside, HEADING_HEIGHT), 10, 0);
    take_heading(page, &headings, _("Retained"), retained_help(), false);
    take_heading(page, &headings, _("Shallow"), shallow_help(), false);
    size_t selected = browsing_selected_row(browsing);
    RowRange range = rows_begin(scene, panel.inside, PANE_DUMP_ROWS, ROW_HEIGHT, browsing->rows->len,
                                selected < browsing->rows->len ? selected : 0);
    for (size_t i = range.first; i < range.end; i++)
        draw_tree_row(page, row_at(range.content, ROW_HEIGHT, i), i);
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- The selected object ---- */

#define CARD_HEIGHT 26.0F
#define LINK_HEIGHT 50.0F

/* The reference, and under it the object that it leads to. */
static void draw_link(const Page *page, Rect rect, const DumpLink *link, bool is_root) {
    Scene *scene = page->scene;
    const Theme *theme = scene->theme;
    Rect card = rect_inset(cut_bottom(&rect, CARD_HEIGHT), 1, 1);
    if (is_root) {
        const DumpRoot *root = dump_root_of(page->dump, link->object);
        const char *frame = dump_root_frame(page->dump, root);
        take_left(scene, &rect, bold(13), theme->touch.ink, _("GC root"));
        put_fitted(scene, rect, ALIGN_LEFT, sans(13), 11, theme->text,
                   frame ? frame : _(dump_root_kind(root).title));
    } else {
        float x = rect_center(cut_left(&rect, 34)).x;
        draw_arrow(scene->list, (Position[]){{x, rect.y - 1}, {x, card.y}}, 2,
                   (Style){.stroke = theme->text, .stroke_width = 1.6F, .is_dashed = link->left_out > 0},
                   key_of("dumped", link->object));
        if (link->left_out)
            take_right(scene, &rect, sans(13), theme->muted,
                       format(scene, _("after %s more"), format_count(scene, link->left_out)));
        if (link->reference.is_static) take_left(scene, &rect, mono(13), theme->keyword, "static");
        put_text(scene, rect, ALIGN_LEFT, mono(13), theme->text,
                 keep(scene, dump_spell_place(&link->reference)));
    }
    draw_box(scene->list, card,
             link->object == page->browsing->selected ? outlined(theme->accent, 7)
                                                      : bordered(theme->inset, theme->border, 7));
    scene_on_click(scene, card, page_action(BROWSE_OBJECT, link->object));
    card = rect_inset(card, 10, 0);
    take_figure(page, &card, theme->muted, format_size(scene, dump_retained(page->dump, link->object)));
    put_object(page, card, link->object);
}

static void path_panel(const Page *page, Rect area) {
    Scene *scene = page->scene;
    const GArray *path = page->browsing->path;
    Panel panel =
        panel_begin(scene, area, NULL, dump_panel_title(page->browsing, DUMP_PATH),
                    _("A shortest chain of strong references from a GC root, with what each object retains. "
                      "To mend a leak, cut one of them."));
    if (!path->len) put_hint(scene, panel.inside, _("Nothing holds it strongly."));
    RowRange range =
        rows_begin(scene, panel.inside, PANE_DUMP_PATH, LINK_HEIGHT, path->len, MAX(path->len, 1) - 1);
    for (size_t i = range.first; i < range.end; i++)
        draw_link(page, row_at(range.content, LINK_HEIGHT, i), &g_array_index(path, DumpLink, i), i == 0);
    scroll_end(scene);
    draw_end(scene->list);
}

static void draw_value(const Page *page, Rect row, const DumpValue *value, DumpIndex target) {
    Scene *scene = page->scene;
    const Theme *theme = scene->theme;
    row = target == DUMP_NONE ? rect_inset(row, 10, 0)
                              : draw_choice_row(scene, row, false, page_action(BROWSE_OBJECT, target));
    put_fitted(scene, cut_left(&row, value->name ? row.width * 0.38F : 48), ALIGN_LEFT, mono(13), 11,
               theme->muted, keep(scene, dump_spell_place(value)));
    cut_left(&row, 8);
    if (target != DUMP_NONE)
        put_object(page, row, target);
    else
        put_text(scene, row, ALIGN_LEFT, mono(14), value->type == 'L' ? theme->muted : theme->literal,
                 keep(scene, dump_spell_value(value)));
}

static void values_panel(const Page *page, Rect area) {
    Scene *scene = page->scene;
    const Browsing *browsing = page->browsing;
    Panel panel = panel_begin(
        scene, area, NULL, dump_panel_title(browsing, DUMP_VALUES),
        _("The fields of the selected object, or its first 1,000 elements. Click a reference to follow it."));
    if (browsing->visited->len)
        take_button(page, &panel.header, _("Previous object"),
                    _("Returns to the object that was selected before."), BROWSE_BACK);
    RowRange range = rows_begin(scene, panel.inside, PANE_DUMP_VALUES, ROW_HEIGHT, browsing->values->len, 0);
    for (size_t i = range.first; i < range.end; i++)
        draw_value(page, row_at(range.content, ROW_HEIGHT, i), &g_array_index(browsing->values, DumpValue, i),
                   g_array_index(browsing->targets, DumpIndex, i));
    scroll_end(scene);
    draw_end(scene->list);
}

/* What a run's picture says of an object's space and age, a dump does not know. */
static void explain_pointed(const Page *page, DumpIndex object) {
    Scene *scene = page->scene;
    const char *sizes = page->dump->dominator[object] == DUMP_NONE
                            ? _("Nothing holds it strongly.")
                            : format(scene, _("It takes %s, and retains %s."),
                                     format_size(scene, dump_shallow(page->dump, object)),
                                     format_size(scene, dump_retained(page->dump, object)));
    scene->help_text = format(scene, "%s %s", sizes,
                              _("A click selects an object, and a second starts the picture from it."));
}

static void structure_panel(const Page *page, Rect area) {
    Scene *scene = page->scene;
    const DumpModel *drawn = page->browsing->drawn;
    const View *own = scene->view;
    View view = *own;
    view.selected = dump_model_owner(drawn, page->browsing->selected);
    view.is_film = page->is_still;
    if (page->shown == DUMP_STRUCTURE) view.lone_panel = landmark_key("objects");
    scene->view = &view;
    scene->model = drawn->model;
    dumped_objects_panel(scene, area, drawn->held);
    scene->view = own;
    if (scene->hovered) explain_pointed(page, scene->hovered);
}

/* ---- The page ---- */

static void draw_panels(const Page *page, Rect rest) {
    static void (*const panels[])(const Page *, Rect) = {classes_panel, tree_panel, structure_panel,
                                                         path_panel, values_panel};
    if (!page->browsing->drawn) {
        classes_panel(page, rest);
    } else if (page->shown != DUMP_ALL_PANELS) {
        panels[page->shown](page, rest);
    } else if (rest.width < NARROW && rest.height > rest.width) {
        classes_panel(page, share_top(&rest, rest.height * 0.22F));
        tree_panel(page, share_top(&rest, rest.height * 0.28F));
        structure_panel(page, share_top(&rest, rest.height * 0.5F));
        path_panel(page, rest);
    } else {
        Rect left = share_left(&rest, clamp(rest.width * 0.42F, 0, 470));
        classes_panel(page, share_top(&left, left.height * 0.45F));
        tree_panel(page, left);
        bool is_wide = rest.width > WIDE;
        Rect details = is_wide ? share_right(&rest, 340) : share_bottom(&rest, rest.height * 0.42F);
        structure_panel(page, rest);
        path_panel(page, is_wide ? share_top(&details, details.height * 0.55F)
                                 : share_left(&details, details.width * 0.55F));
        values_panel(page, details);
    }
}

/* Gives the room under the header. */
static Rect draw_frame(Scene *scene, Rect window, const char *name, bool is_still) {
    draw_box(scene->list, window, filled(scene->theme->background, 0));
    if (!scene->view->hides_header && !is_still) take_page_header(scene, &window, name);
    return window;
}

static void take_way_out(Scene *scene, Rect *strip) {
    const char *label = _(action_info(ACTION_GALLERY)->label);
    button(scene, rect_inset(share_left(strip, measure(scene, medium(14), label) + 22), 0, 13), label,
           BUTTON_PLAIN, (Action){.kind = ACTION_GALLERY});
}

void dump_page_draw(Scene *scene, Rect window, const Browsing *browsing, bool is_still, DumpPanel shown) {
    bool is_compact = shown != DUMP_ALL_PANELS;
    const Dump *dump = browsing->dump;
    const KeyHint hints[] = {{"↑ ↓", _("object")},
                             {"← →", _("fold and unfold")},
                             {"Backspace", _("return")},
                             {"Ctrl+F", _("find a class")}};
    Rect rest = draw_frame(scene, window, dump->file->name, is_still);
    if (!is_compact && !is_still && window.height > 600)
        take_page_footer(scene, &rest, hints, G_N_ELEMENTS(hints));
    rest = rect_inset(rest, PANEL_GAP, PANEL_GAP);
    if (!is_compact) {
        Rect strip = share_top(&rest, STRIP_HEIGHT);
        if (!is_still) take_way_out(scene, &strip);
        draw_page_strip(scene, strip, format_size(scene, dump->total_bytes), scene->theme->touch,
                        keep(scene, browsing_sentence(browsing)), 18);
        scene_help(scene, strip, dump->file->name,
                   format(scene,
                          _("The dump has %s objects in %s. Strong references reach %s of them, in %s."),
                          format_count(scene, dump->objects->len - 1), format_size(scene, dump->total_bytes),
                          format_count(scene, dump->reachable_count),
                          format_size(scene, dump_retained(dump, DUMP_ROOTS))));
    }
    draw_panels(&(Page){scene, browsing, dump, is_still, shown}, rest);
}

void dump_page_draw_reading(Scene *scene, Rect window, const char *name, const char *sentence, int percent) {
    const Theme *theme = scene->theme;
    Rect rest = rect_inset(draw_frame(scene, window, name, false), PANEL_GAP, PANEL_GAP);
    Rect card = rect_around(rect_center(rest), MIN(rest.width, 620), MIN(rest.height, 210));
    draw_box(scene->list, card, bordered(theme->panel, theme->border, 10));
    card = rect_inset(card, 24, 14);
    const char *way_out = percent < 0 ? _(action_info(ACTION_GALLERY)->label) : _("Cancel");
    button(scene,
           rect_around(rect_center(cut_bottom(&card, 44)), measure(scene, medium(14), way_out) + 36, 32),
           way_out, BUTTON_PLAIN, (Action){.kind = ACTION_GALLERY});
    if (percent >= 0) {
        Rect row = cut_bottom(&card, 44);
        put_text(scene, cut_right(&row, 52), ALIGN_RIGHT, medium(15), theme->muted,
                 format(scene, "%d%%", percent));
        Rect bar = rect_inset(row, 0, 18);
        draw_box(scene->list, bar, filled(theme->accent.wash, 4));
        bar.width *= (float)percent / 100;
        draw_box(scene->list, bar, filled(theme->accent.ink, 4));
    }
    put_paragraph(scene, card, ALIGN_CENTER, fitting_paragraph(scene, medium(18), 11, sentence, card),
                  percent < 0 ? theme->error.ink : theme->text, sentence);
}
