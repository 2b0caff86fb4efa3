/* A class's methods, and the tables through which calls find them. */
#include "model/mixed/versions.h"
#include "ui/panels/classes/sections.h"
#include "ui/panels/compiler/heat.h"

static const char *signature_of(Scene *scene, const char *name, const char *descriptor) {
    return keep(scene, spell_member((MemberRef){NULL, name, descriptor}));
}

/* ---- Methods ---- */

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
    const ModelClass *class = section->topic->class;
    const Member *method = &class->file->methods[index];
    const char *signature = signature_of(scene, method->name, method->descriptor);
    Tone tone = {theme->text, {0}};
    if (is_running(scene, class, index)) tone = current_tone(scene);
    if (section_is_lit(section, index)) tone = theme->touch;
    if (tone.wash.alpha)
        highlight_row(scene, row, key_of("method in use", section_is_lit(section, index)), tone.wash);

    scene_help(scene, row, signature, help_on_method(method));
    take_right(scene, &row, note_font(row), theme->muted,
               method->code                    ? keep(scene, spell_size(method->code->bytes.size))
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

Section methods_section(Scene *scene, const Topic *topic) {
    const ModelClass *class = topic->class;
    Section section = {
        _("Methods"),
        _("size of the bytecode"),
        _("The methods that the class itself declares. Their bytecode is loaded with it, and all "
          "instances share it."),
        class->file ? class->file->method_count : 0,
        .pane = PANE_METHODS,
        .draw_row = draw_method_row};
    for (size_t i = 0; i < section.count; i++) {
        if (is_running(scene, class, i) && !section.is_concerned) section.focus = i;
        if (topic->call.route == ROUTE_DIRECT && topic->call.chosen.method == &class->file->methods[i])
            section_concern(&section, i);
    }
    return section;
}

/* ---- Tables ---- */

/* An entry says whose code it leads to. The class's own stands out from what it inherits. */
static void draw_entry(Scene *scene, const Section *section, Rect row, bool is_lit, const char *name,
                       const ModelClass *owner) {
    const Theme *theme = scene->theme;
    bool is_own = owner == section->topic->class;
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
    const ModelClass *class = section->topic->class;
    const ModelMethod *method = class->vtable[index];
    bool is_lit = section_is_lit(section, index);
    if (is_lit) highlight_row(scene, row, key_of("entry in use", 0), scene->theme->touch.wash);
    scene_help(scene, row, keep(scene, spell_method(method)), help_on_entry(scene, class, index));
    take_number(scene, &row, index, section->count - 1);
    const char *signature = keep(scene, spell_method(method));
    draw_entry(scene, section, row, is_lit, signature + strlen(method->owner->short_name) + 1, method->owner);
}

Section vtable_section(Scene *scene G_GNUC_UNUSED, const Topic *topic) {
    const ModelClass *class = topic->class;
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
    if (topic->call.route == ROUTE_VTABLE && topic->call.receiver == class)
        section_concern(&section, topic->call.entry);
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
    const Topic *topic = section->topic;
    ItableEntry entry = g_array_index(section->items, ItableEntry, index);
    bool is_lit = section_is_lit(section, index);
    const char *name = entry.interface->short_name;
    const ModelClass *owner = NULL;
    if (entry.method || is_lit) {
        MemberRef reference = entry.method ? (MemberRef){NULL, entry.method->name, entry.method->descriptor}
                                           : topic->call.reference;
        name = format(scene, "%s.%s", name, signature_of(scene, reference.name, reference.descriptor));
        owner = model_select_method(entry.interface, reference, topic->class).owner;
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

Section itables_section(Scene *scene G_GNUC_UNUSED, const Topic *topic) {
    if (!topic->class->vtable) return (Section){0};
    GArray *entries = g_array_new(false, false, sizeof(ItableEntry));
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    list_itables(entries, seen, topic->class);
    Section section = {
        _("itables"),
        _("for interface calls"),
        _("Unrelated classes implement the same interface, so its methods have no common index in "
          "their vtables. invokeinterface first looks for the class's itable for that interface."),
        entries->len,
        .items = entries,
        .pane = PANE_ITABLES,
        .draw_row = draw_itable_row};
    bool is_receiver = topic->call.route == ROUTE_ITABLE && topic->call.receiver == topic->class;
    for (size_t i = 0; is_receiver && i < entries->len; i++)
        if (is_called(&topic->call, g_array_index(entries, ItableEntry, i))) section_concern(&section, i);
    return section;
}
