/* One class, opened up: its sections share the room, in two columns if there is width for them. */
#include "model/code/listing.h"
#include "model/heap/object_layout.h"
#include "ui/panels/code/constants.h"
#include "ui/views/classes/classes_view.h"
#include "ui/widgets/optimiser_marks.h"

typedef struct Section Section;
struct Section {
    const char *title, *note, *help;
    size_t count;      /* of rows; a section with none is left out */
    size_t focus;      /* the row to keep in sight */
    bool is_concerned; /* by the step, so it is the first to get room */
    Pane pane;
    GArray *items; /* whatever the rows are drawn from, or NULL */
    const ModelClass *class;
    void (*draw_row)(Scene *scene, const Section *section, Rect row, size_t index);
};

static inline void section_concern(Section *section, size_t row) {
    section->focus = row;
    section->is_concerned = true;
}

static inline bool section_is_lit(const Section *section, size_t row) {
    return section->is_concerned && section->focus == row;
}

/* ---- Fields ---- */

static void draw_declaration(Scene *scene, Rect row, const ModelField *field, const ModelClass *class,
                             Color color) {
    const Theme *theme = scene->theme;
    const char *type = keep(scene, spell_type(field->descriptor));
    bool is_inherited = field->owner != class;
    scene_help(scene, row, format(scene, "%s %s", type, field->name),
               is_inherited ? format(scene,
                                     _("Inherited from %s, at the same offset: so the code of %s works on "
                                       "any subclass."),
                                     field->owner->short_name, field->owner->short_name)
                            : _("Its offset is counted in bytes from the start of each instance."));
    if (measure(scene, code_font(row), format(scene, "%s %s", type, field->name)) <= row.width)
        take_left(scene, &row, code_font(row), theme->muted, type);
    take_left(scene, &row, code_font(row), color, field->name);
    if (is_inherited) put_note(scene, row, note_font(row), theme->muted, field->owner->short_name);
}

static void draw_field_row(Scene *scene, const Section *section, Rect row, size_t index) {
    const Theme *theme = scene->theme;
    const ModelClass *class = section->class;
    const ObjectPart *part = &g_array_index(section->items, ObjectPart, index);
    bool is_lit = section_is_lit(section, index), is_padding = part->kind == PART_PADDING;
    if (is_lit) highlight_row(scene, row, key_of("field in use", 0), theme->touch.wash);
    take_number(scene, &row, part->offset, class->instance_size);
    if (part->field) {
        draw_declaration(scene, row, part->field, class, is_lit ? theme->touch.ink : theme->text);
        return;
    }
    scene_help(scene, row, is_padding ? _("Padding") : _("Header"),
               is_padding ? padding_help()
                          : _("The mark word and the class pointer, which every object has."));
    take_right(scene, &row, note_font(row), theme->muted, format_size(scene, part->size));
    put_text(scene, row, ALIGN_LEFT, note_font(row), theme->muted, is_padding ? _("padding") : _("header"));
}

static Section fields_section(Scene *scene, const ModelClass *class) {
    if (class->access & ACC_INTERFACE || class->element) return (Section){0};
    GArray *parts = g_array_remove_index(object_layout_of_class(class), PART_CLASS_POINTER);
    g_array_index(parts, ObjectPart, PART_MARK_WORD).size = OBJECT_HEADER_SIZE;
    Section section = {
        _("Fields"),
        format(scene, _("%s an instance"), format_size(scene, class->instance_size)),
        _("Where each field lies in an instance. Inherited fields stay where they are. The class's "
          "own are placed by size, not in the order of the source, and fill the gaps."),
        parts->len,
        .items = parts,
        .pane = PANE_FIELDS,
        .draw_row = draw_field_row};
    const Location *place = topic_touched(scene, LOCATION_FIELD);
    const ModelObject *object = place ? model_object(scene->model, place->object) : NULL;
    for (size_t i = 0; object && i < parts->len; i++) {
        const ModelField *field = g_array_index(parts, ObjectPart, i).field;
        if (field && field->offset == place->index && model_class_is_a(object->class, field->owner))
            section_concern(&section, i);
    }
    return section;
}

/* ---- Statics ---- */

static void draw_static_row(Scene *scene, const Section *section, Rect row, size_t index) {
    draw_static(scene, row, section->class->statics->pdata[index]);
}

static Section statics_section(Scene *scene, const ModelClass *class) {
    const GPtrArray *statics = class->statics;
    Section section = {_("Statics"),
                       _("in the method area"),
                       _("This is where the specification puts them. HotSpot keeps them in the heap."),
                       scene->view->follows_specification ? statics->len : 0,
                       .pane = PANE_STATICS,
                       .draw_row = draw_static_row};
    const Location *place = topic_touched(scene, LOCATION_STATIC);
    for (size_t i = 0; place && place->class_id == class->id && i < statics->len; i++)
        if (((const ModelField *)statics->pdata[i])->offset == place->index) section_concern(&section, i);
    return section;
}

/* ---- Constants ---- */

static void draw_constant_row(Scene *scene, const Section *section, Rect row, size_t index) {
    draw_constant_entry(scene, row, section->class, g_array_index(section->items, uint16_t, index));
}

/* Only the entries that instructions can use. The Bytecode view lists the names in them too. */
static Section constants_section(Scene *scene, const ModelClass *class) {
    if (!class->file) return (Section){0};
    Section section = {_("Constant pool"),     describe_resolution(scene, class),
                       constant_pool_help(),   .items = g_array_new(false, false, sizeof(uint16_t)),
                       .pane = PANE_CONSTANTS, .draw_row = draw_constant_row};
    const Location *place = topic_touched(scene, LOCATION_CONSTANT);
    bool is_running = scene->code && scene->frame->method->owner == class;
    uint16_t latest = is_running ? latest_constant_entry(scene) : 0;
    for (uint16_t index = 1; index < class->file->constant_count; index++) {
        ConstantTag tag = class->file->constants[index].tag;
        if (!listing_constant_is_symbolic(tag) && !constant_is_loadable(tag)) continue;
        if (index == latest && !section.is_concerned) section.focus = section.count;
        if (place && place->class_id == class->id && place->index == index)
            section_concern(&section, section.count);
        section.count = g_array_append_val(section.items, index)->len;
    }
    return section;
}

/* ---- Methods ---- */

static const char *signature_of(Scene *scene, const char *name, const char *descriptor) {
    return keep(scene, spell_member((MemberRef){NULL, name, descriptor}));
}

static bool is_running(const Scene *scene, const ModelClass *class, size_t index) {
    const ModelMethod *method = scene->frame ? model_original(scene->frame->method) : NULL;
    return method && method->owner == class && method->index == index;
}

static const char *help_on_method(const Member *method) {
    if (g_str_equal(method->name, "<init>")) return _("A constructor, with the initializers of the fields.");
    if (g_str_equal(method->name, "<clinit>")) return _("The static assignments and blocks, which run once.");
    if (!method->code) return _("It has no bytecode: it is abstract, or native.");
    return method->access & (ACC_STATIC | ACC_PRIVATE | ACC_FINAL)
               ? _("Nothing can override it, so a call goes straight to its bytecode.")
               : _("A subclass may override it, so a call finds it through a table of the object's class.");
}

/* The optimised version of a method, or else the method if it has any heat; otherwise NULL. */
static const ModelMethod *warm_method(const Model *model, const ModelClass *class, size_t index) {
    for (uint32_t i = 0; i < model->compiler.heat->len; i++) {
        const ModelMethod *method =
            model_heated_method(model, g_array_index(model->compiler.heat, HeatEvent, i));
        if (!method || method->owner != class || method->index != index) continue;
        const ModelMethod *version = model_newest_version(model, method);
        return version ? version : method;
    }
    return NULL;
}

static void draw_method_row(Scene *scene, const Section *section, Rect row, size_t index) {
    const Theme *theme = scene->theme;
    const ModelClass *class = section->class;
    const Member *method = &class->file->methods[index];
    const char *signature = signature_of(scene, method->name, method->descriptor);
    Tone tone = {theme->text, {0}};
    if (is_running(scene, class, index)) tone = current_tone(scene);
    if (section_is_lit(section, index)) tone = theme->touch;
    if (tone.wash.alpha)
        highlight_row(scene, row, key_of("method in use", section_is_lit(section, index)), tone.wash);

    scene_help(scene, row, signature, help_on_method(method));
    take_right(scene, &row, note_font(row), theme->muted,
               method->code                    ? format_size(scene, method->code->bytes.size)
               : method->access & ACC_ABSTRACT ? "abstract"
                                               : "native");
    take_left(scene, &row, code_font(row), tone.ink, signature);
    const ModelMethod *warm = warm_method(scene->model, class, index);
    if (warm) take_heat(scene, &row, warm, row.width);
    const char *modifier = method->access & ACC_STATIC    ? "static"
                           : method->access & ACC_PRIVATE ? "private"
                           : method->access & ACC_FINAL   ? "final"
                                                          : "";
    put_note(scene, row, note_font(row), theme->muted, modifier);
}

static Section methods_section(Scene *scene, const ModelClass *class) {
    Section section = {
        _("Methods"),
        _("size of the bytecode"),
        _("The methods that the class itself declares. Their bytecode is loaded with it, and all "
          "instances share it."),
        class->file ? class->file->method_count : 0,
        .pane = PANE_METHODS,
        .draw_row = draw_method_row};
    VirtualCall call = virtual_call_find(scene->model);
    for (size_t i = 0; i < section.count; i++) {
        if (is_running(scene, class, i) && !section.is_concerned) section.focus = i;
        if (call.route == ROUTE_DIRECT && call.chosen.method == &class->file->methods[i])
            section_concern(&section, i);
    }
    return section;
}

/* ---- Tables ---- */

/* An entry says whose code it leads to. The class's own stands out from what it inherits. */
static void draw_entry(Scene *scene, const Section *section, Rect row, bool is_lit, const char *name,
                       const ModelClass *owner) {
    const Theme *theme = scene->theme;
    bool is_own = owner == section->class;
    Color color = is_lit ? theme->touch.ink : is_own ? theme->metaspace.ink : theme->muted;
    Rect side = row;
    cut_left(&side, MIN(measure(scene, code_font(row), name) + 8, row.width * 0.62F));
    Rect note =
        put_text(scene, side, ALIGN_RIGHT, is_own || is_lit ? bold(note_font(row).size) : note_font(row),
                 color, owner ? owner->short_name : "");
    cut_right(&row, note.width + 6);
    put_text(scene, row, ALIGN_LEFT, is_lit ? mono_bold(row_text_size(row)) : code_font(row),
             is_lit                    ? theme->touch.ink
             : owner && owner->is_user ? theme->text
                                       : theme->muted,
             name);
    if (owner && !is_own) scene_on_click(scene, note, open_class(owner));
}

static const char *help_on_entry(Scene *scene, const ModelClass *class, size_t index) {
    const ModelClass *owner = class->vtable[index]->owner, *super = class->super;
    if (owner != class)
        return format(scene, _("%s does not override it, so the entry still leads to the code of %s."),
                      class->short_name, owner->short_name);
    if (!super->vtable)
        return format(scene, _("It leads to the code of %s, and has this index in every subclass."),
                      class->short_name);
    return index < super->vtable_length
               ? format(scene, _("%s overrides it, so its own code has replaced that of %s in this entry."),
                        class->short_name, super->vtable[index]->owner->short_name)
               : format(scene, _("It is new in %s, so it comes after the inherited entries."),
                        class->short_name);
}

static void draw_vtable_row(Scene *scene, const Section *section, Rect row, size_t index) {
    const ModelClass *class = section->class;
    const ModelMethod *method = class->vtable[index];
    bool is_lit = section_is_lit(section, index);
    if (is_lit) highlight_row(scene, row, key_of("entry in use", 0), scene->theme->touch.wash);
    scene_help(scene, row, keep(scene, spell_method(method)), help_on_entry(scene, class, index));
    take_number(scene, &row, index, section->count - 1);
    const char *signature = keep(scene, spell_method(method));
    draw_entry(scene, section, row, is_lit, signature + strlen(method->owner->short_name) + 1, method->owner);
}

static Section vtable_section(Scene *scene, const ModelClass *class) {
    Section section = {
        _("vtable"),
        _("whose code runs"),
        _("It starts as a copy of the superclass's, and an overriding method takes over its entry. "
          "So invokevirtual needs only an index. HotSpot orders the entries in its own way, and "
          "adds the methods that are inherited from interfaces."),
        class->vtable_length,
        .focus = MAX(class->vtable_length, 1) - 1,
        .pane = PANE_VTABLE,
        .draw_row = draw_vtable_row};
    VirtualCall call = virtual_call_find(scene->model);
    if (call.route == ROUTE_VTABLE && call.receiver == class) section_concern(&section, call.entry);
    return section;
}

/* The methods of the JDK's interfaces are not known, so one entry stands for them all. */
typedef struct {
    const ModelClass *interface;
    const Member *method; /* or NULL */
} ItableEntry;

static void list_itables(GArray *entries, GPtrArray *seen, const ModelClass *class) {
    static const char *const without_methods[] = {"java.io.Serializable", "java.lang.Cloneable",
                                                  "java.util.RandomAccess", NULL};
    if (class->super) list_itables(entries, seen, class->super);
    for (uint16_t i = 0; i < class->interface_count; i++) {
        const ModelClass *interface = class->interfaces[i];
        if (g_ptr_array_find(seen, interface, NULL)) continue;
        g_ptr_array_add(seen, (void *)interface);
        if (!interface->file && !g_strv_contains(without_methods, interface->name))
            g_array_append_vals(entries, &(ItableEntry){interface, NULL}, 1);
        for (uint16_t m = 0; interface->file && m < interface->file->method_count; m++) {
            ItableEntry entry = {interface, &interface->file->methods[m]};
            if (!(entry.method->access & (ACC_STATIC | ACC_PRIVATE))) g_array_append_val(entries, entry);
        }
        list_itables(entries, seen, interface);
    }
}

static void draw_itable_row(Scene *scene, const Section *section, Rect row, size_t index) {
    ItableEntry entry = g_array_index(section->items, ItableEntry, index);
    bool is_lit = section_is_lit(section, index);
    const char *name = entry.interface->short_name;
    const ModelClass *owner = NULL;
    if (entry.method || is_lit) {
        MemberRef reference = entry.method ? (MemberRef){NULL, entry.method->name, entry.method->descriptor}
                                           : virtual_call_find(scene->model).reference;
        name = format(scene, "%s.%s", name, signature_of(scene, reference.name, reference.descriptor));
        owner = model_select_method(entry.interface, reference, section->class).owner;
    }
    if (is_lit) highlight_row(scene, row, key_of("entry in use", 0), scene->theme->touch.wash);
    scene_help(
        scene, row, name,
        owner ? format(scene, _("Called through the interface, it runs the code of %s."), owner->short_name)
        : entry.method ? _("It is still abstract here, or its code is the JDK's.")
                       : _("One of the JDK's interfaces. Its entries are folded into this line."));
    draw_entry(scene, section, row, is_lit, name, owner);
}

static bool is_called(const VirtualCall *call, ItableEntry entry) {
    return entry.interface == call->interface &&
           (!entry.method || (g_str_equal(entry.method->name, call->reference.name) &&
                              g_str_equal(entry.method->descriptor, call->reference.descriptor)));
}

static Section itables_section(Scene *scene, const ModelClass *class) {
    if (!class->vtable) return (Section){0};
    GArray *entries = g_array_new(false, false, sizeof(ItableEntry));
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    list_itables(entries, seen, class);
    Section section = {
        _("itables"),
        _("for interface calls"),
        _("Unrelated classes implement the same interface, so its methods have no common index in "
          "their vtables. invokeinterface first looks for the class's itable for that interface."),
        entries->len,
        .items = entries,
        .pane = PANE_ITABLES,
        .draw_row = draw_itable_row};
    VirtualCall call = virtual_call_find(scene->model);
    bool is_receiver = call.route == ROUTE_ITABLE && call.receiver == class;
    for (size_t i = 0; is_receiver && i < entries->len; i++)
        if (is_called(&call, g_array_index(entries, ItableEntry, i))) section_concern(&section, i);
    return section;
}

/* ---- The panel ---- */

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
    RowRange rows =
        rows_begin(scene, area, section->pane, member_height(scene), section->count, section->focus);
    for (size_t i = rows.first; i < rows.end; i++)
        section->draw_row(scene, section, row_at(rows.content, member_height(scene), i), i);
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

static void draw_sections(Scene *scene, const ModelClass *class, Rect area) {
    Section sections[SECTION_COUNT] = {fields_section(scene, class),    statics_section(scene, class),
                                       constants_section(scene, class), methods_section(scene, class),
                                       vtable_section(scene, class),    itables_section(scene, class)};
    for (size_t i = 0; i < SECTION_COUNT; i++) sections[i].class = class;
    draw_box(scene->list, area, filled(scene->theme->metaspace.wash, 9));
    area = rect_inset(area, GAP, GAP);
    if (!class->file)
        put_hint(scene, cut_bottom(&area, 40),
                 _("The code and the constants of a class that the JDK has made are folded."));
    if (class->file && area.width >= 2 * LEAST_COLUMN_WIDTH + GAP) {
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
    /* A comma follows the name before it with no gap. */
    if (*keyword == ',') *row = (Rect){row->x - 7, row->y, row->width + 7, row->height};
    take_left(scene, row, font, scene->theme->muted, keyword);
    Rect name = take_left(scene, row, font, scene->theme->metaspace.ink, supertype->short_name);
    scene_on_click(scene, name, open_class(supertype));
    scene_help(scene, name, supertype->name,
               _("A supertype is loaded before its subtypes. Click to open it."));
}

static void draw_title(Scene *scene, Rect row, const ModelClass *class) {
    bool is_interface = class->access & ACC_INTERFACE;
    if (scene->view->opened_class == class->id) take_follow_button(scene, &row, open_class(class));
    const char *label = _(action_info(ACTION_CLASS_FILE)->label);
    if (class->file && scene_has_buttons(scene) && row.width > 300)
        button(scene,
               rect_inset(share_right(&row, measure(scene, medium(12.5F), label) + 18), 0,
                          (row.height - 24) / 2),
               label, BUTTON_PLAIN, (Action){.kind = ACTION_CLASS_FILE, .subject = class->id});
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

void class_panel(Scene *scene, Rect area) {
    const ModelClass *class = topic_class(scene);
    Panel panel = panel_begin(scene, area, "class",
                              class && class->access & ACC_INTERFACE ? _("Interface") : _("Class"),
                              _("What the JVM keeps of one class in metaspace. It is the class that the step "
                                "concerns, until you click another."));
    if (class) {
        draw_title(scene, panel.header, class);
        draw_sections(scene, class, panel.inside);
    } else {
        put_hint(scene, panel.inside,
                 _("A class appears here with its fields, constants, methods and vtable."));
    }
    draw_end(scene->list);
}
