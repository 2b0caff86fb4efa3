/* One class, opened up: its sections share the room, in two columns if there is width for them. */
#include "ui/panels/classes/sections.h"
#include "ui/panels/landmarks.h"

#define GAP 8.0F
#define PADDING 11.0F
#define LEAST_COLUMN_WIDTH 190.0F

enum { SECTION_COUNT = 6, PREFERRED_SHARE = 3 };

typedef struct {
    float heading, foot, gap;
} Spacing;

static const Spacing roomy = {26, 5, GAP}, tight = {20, 1, 3};

static Key key_of_section(const Section *section) {
    return key_of("section", section->pane);
}

/* Rows are dealt out in turn, and more to a section that the step concerns. A click on a heading puts that
 * section before all others. */
static void deal_rows(const Scene *scene, Section *const *sections, size_t count, size_t left, size_t *rows) {
    for (size_t i = 0; i < count; i++) {
        bool is_opened = view_is_unfolded(scene->view, key_of_section(sections[i]));
        rows[i] = MIN(left, is_opened ? sections[i]->count : sections[i]->is_concerned);
        left -= rows[i];
    }
    for (size_t before = SIZE_MAX; left > 0 && left != before;) {
        before = left;
        for (size_t i = 0; i < count; i++) {
            size_t share =
                MIN(MIN(left, sections[i]->count - rows[i]), sections[i]->is_concerned ? PREFERRED_SHARE : 1);
            rows[i] += share;
            left -= share;
        }
    }
}

static void draw_rows(Scene *scene, const Section *section, Rect area) {
    Rect content =
        scroll_begin(scene, area,
                     (Scrolling){section->pane, (float)section->count * member_height(scene),
                                 member_height(scene), row_span(member_height(scene), section->focus), 0});
    RowRange rows = rows_in_sight(scene, content, member_height(scene), section->count);
    for (size_t i = rows.first; i < rows.end; i++)
        section->draw_row(scene, section, row_at(content, member_height(scene), i), i);
    scroll_end(scene);
}

static void draw_section(Scene *scene, const Section *section, Rect box, size_t rows, Spacing spacing) {
    const Theme *theme = scene->theme;
    Key key = key_of_section(section);
    draw_begin(scene->list, (Group){.key = key, .rect = box});
    draw_box(scene->list, box, bordered(theme->panel, color_fade(theme->metaspace.ink, 0.35F), 7));
    Rect rest = rect_inset(box, PADDING, 0), heading = cut_top(&rest, rows ? spacing.heading : box.height);
    if (rows < section->count || view_is_unfolded(scene->view, key))
        scene_on_click(scene, heading, (Action){.kind = ACTION_UNFOLD, .subject = key});
    scene_help(scene, heading, section->title, section->help);
    take_left(scene, &heading, bold(member_height(scene) > 20 ? 14 : 13), theme->metaspace.ink,
              section->title);
    const char *note = rows ? section->note : _("click to open");
    if (measure(scene, sans(12), note) <= heading.width)
        put_note(scene, heading, sans(12), theme->muted, note);
    if (rows) draw_rows(scene, section, cut_top(&rest, (float)rows * member_height(scene)));
    draw_end(scene->list);
}

static void draw_column(Scene *scene, Rect column, Section *all, size_t all_count) {
    Section *sections[SECTION_COUNT];
    size_t count = 0, rows[SECTION_COUNT];
    for (size_t i = 0; i < all_count; i++)
        if (all[i].count) sections[count++] = &all[i];
    Spacing spacing = column.height >= 70 * (float)count ? roomy : tight;
    float frame = spacing.heading + spacing.foot;
    float spare = column.height + spacing.gap - (float)count * (frame + spacing.gap);
    deal_rows(scene, sections, count, (size_t)MAX(0, spare / member_height(scene)), rows);
    for (size_t i = 0; i < count; i++) {
        float height = frame + (float)rows[i] * member_height(scene);
        draw_section(scene, sections[i], cut_top(&column, height), rows[i], spacing);
        cut_top(&column, spacing.gap);
    }
}

static void draw_sections(Scene *scene, const Topic *topic, Rect area) {
    Section sections[SECTION_COUNT] = {fields_section(scene, topic),    statics_section(scene, topic),
                                       constants_section(scene, topic), methods_section(scene, topic),
                                       vtable_section(scene, topic),    itables_section(scene, topic)};
    for (size_t i = 0; i < SECTION_COUNT; i++) sections[i].topic = topic;
    draw_box(scene->list, area, filled(scene->theme->metaspace.wash, 9));
    area = rect_inset(area, GAP, GAP);
    if (!topic->class->file) {
        put_hint(scene, cut_bottom(&area, 40),
                 _("The code and the constants of a class that the JDK has made are folded."));
    }
    if (topic->class->file && area.width >= 2 * LEAST_COLUMN_WIDTH + GAP) {
        draw_column(scene, cut_left(&area, roundf((area.width - GAP) / 2)), sections, SECTION_COUNT / 2);
        cut_left(&area, GAP);
        draw_column(scene, area, sections + SECTION_COUNT / 2, SECTION_COUNT / 2);
    } else {
        draw_column(scene, area, sections, SECTION_COUNT);
    }
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (sections[i].items) g_array_unref(sections[i].items);
}

static void take_supertype(Scene *scene, Rect *row, const char *keyword, const ModelClass *supertype) {
    Font font = mono(13);
    if (measure(scene, font, format(scene, "%s  %s", keyword, supertype->short_name)) > row->width) {
        if (row->width >= 12) take_left(scene, row, font, scene->theme->muted, "…");
        row->width = 0;
        return;
    }
    if (*keyword == ',')
        *row = (Rect){row->x - 7, row->y, row->width + 7,
                      row->height}; /* it follows the name before it with no gap */
    take_left(scene, row, font, scene->theme->muted, keyword);
    Rect name = take_left(scene, row, font, scene->theme->metaspace.ink, supertype->short_name);
    scene_on_click(scene, name, open_class(supertype));
    scene_help(scene, name, supertype->name,
               _("A supertype is loaded before its subtypes. Click to open it."));
}

static void draw_title(Scene *scene, Rect row, const ModelClass *class) {
    bool is_interface = class->access & ACC_INTERFACE;
    if (scene->view->opened_class == class->id) take_follow_button(scene, &row, open_class(class));
    Rect name = take_left(scene, &row, mono_bold(14), scene->theme->metaspace.ink, class->short_name);
    scene_help(scene, name, class->name,
               format(scene, _("Defined by: %s"), keep(scene, spell_loader(class->loader))));
    if (class->super && !is_interface) take_supertype(scene, &row, "extends", class->super);
    for (uint16_t i = 0; i < class->interface_count; i++)
        take_supertype(scene, &row, i ? "," : is_interface ? "extends" : "implements", class->interfaces[i]);
    const char *note = format(scene, _("in the metaspace of %s"), keep(scene, spell_loader(class->loader)));
    if (class->loader->kind != LOADER_CUSTOM) note = _("in metaspace");
    if (measure(scene, sans(13), note) + 10 <= row.width)
        put_note(scene, row, sans(13), scene->theme->muted, note);
}

void class_panel(Scene *scene, const Topic *topic, Rect area) {
    const ModelClass *class = topic->class;
    Rect title,
        inside =
            panel_begin(scene, area, class && class->access & ACC_INTERFACE ? _("Interface") : _("Class"),
                        _("What the JVM keeps of one class in metaspace. It is the class that the step "
                          "concerns, until you click another."),
                        &title);
    name_panel(scene, "class");
    if (class) {
        draw_title(scene, title, class);
        draw_sections(scene, topic, inside);
    } else {
        put_hint(scene, inside, _("A class appears here with its fields, constants, methods and vtable."));
    }
    draw_end(scene->list);
}
