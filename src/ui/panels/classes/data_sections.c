/* A class's fields, statics and constants. */
#include "model/listing.h"
#include "model/object_layout.h"
#include "ui/panels/classes/sections.h"
#include "ui/panels/constants.h"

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
    const ModelClass *class = section->topic->class;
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
    take_right(scene, &row, note_font(row), theme->muted, keep(scene, spell_size(part->size)));
    put_text(scene, row, ALIGN_LEFT, note_font(row), theme->muted, is_padding ? _("padding") : _("header"));
}

Section fields_section(Scene *scene, const Topic *topic) {
    const ModelClass *class = topic->class;
    if (class->access & ACC_INTERFACE || class->element) return (Section){0};
    GArray *parts = g_array_remove_index(object_layout_of_class(class), PART_CLASS_POINTER);
    g_array_index(parts, ObjectPart, PART_MARK_WORD).size = OBJECT_HEADER_SIZE;
    Section section = {
        _("Fields"),
        format(scene, _("%s an instance"), keep(scene, spell_size(class->instance_size))),
        _("Where each field lies in an instance. Inherited fields stay where they are. The class's "
          "own are placed by size, not in the order of the source, and fill the gaps."),
        parts->len,
        .items = parts,
        .pane = PANE_FIELDS,
        .draw_row = draw_field_row};
    const Place *place = topic_touched(scene, PLACE_FIELD);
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
    draw_static(scene, row, section->topic->class->statics->pdata[index]);
}

Section statics_section(Scene *scene, const Topic *topic) {
    const GPtrArray *statics = topic->class->statics;
    Section section = {_("Statics"),
                       _("in the method area"),
                       _("This is where the specification puts them. HotSpot keeps them in the heap."),
                       scene->view->follows_specification ? statics->len : 0,
                       .pane = PANE_STATICS,
                       .draw_row = draw_static_row};
    const Place *place = topic_touched(scene, PLACE_STATIC);
    for (size_t i = 0; place && place->class_id == topic->class->id && i < statics->len; i++)
        if (((const ModelField *)statics->pdata[i])->offset == place->index) section_concern(&section, i);
    return section;
}

/* ---- Constants ---- */

static void draw_constant_row(Scene *scene, const Section *section, Rect row, size_t index) {
    draw_constant_entry(scene, row, section->topic->class, g_array_index(section->items, uint16_t, index));
}

/* Only the entries that instructions can use. The Bytecode view lists the names that those are made of too.
 */
Section constants_section(Scene *scene, const Topic *topic) {
    const ModelClass *class = topic->class;
    if (!class->file) return (Section){0};
    Section section = {_("Constant pool"),     describe_resolution(scene, class),
                       constant_pool_help(),   .items = g_array_new(false, false, sizeof(uint16_t)),
                       .pane = PANE_CONSTANTS, .draw_row = draw_constant_row};
    const Place *place = topic_touched(scene, PLACE_CONSTANT);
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
