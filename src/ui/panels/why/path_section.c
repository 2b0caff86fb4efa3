/* The way from a root to the object, a row for each reference; and what the object itself keeps alive. */
#include "ui/panels/landmarks.h"
#include "ui/panels/why/sheet.h"
#include "ui/panels/why/why.h"

#define ROW_HEIGHT 27.0F
#define ARROW_LENGTH 20.0F

enum { FIRST_ROWS = 4, LAST_ROWS = 3 };

static const char *describe_root(Scene *scene, const Link *root) {
    const ModelFrame *frame = link_frame(scene->model, root);
    const ModelThread *thread = model_thread(scene->model, root->thread);
    const char *method = frame ? keep(scene, spell_frame(thread, model_folded_base(thread, frame))) : NULL;
    switch (root->kind) {
    case LINK_VARIABLE: return format(scene, _("Local variable of %s · thread %s"), method, thread->name);
    case LINK_STALE_SLOT:
        return format(scene, _("Leftover local slot of %s · thread %s"), method, thread->name);
    case LINK_OPERAND: return format(scene, _("Operand stack of %s · thread %s"), method, thread->name);
    case LINK_LIBRARY_FRAME: return format(scene, _("Library frame of %s · thread %s"), method, thread->name);
    case LINK_RUNNING_CLASS:
        return format(scene, _("Class of the running %s · thread %s"), method, thread->name);
    case LINK_THREAD: return format(scene, _("Held by the JVM for the thread %s"), thread->name);
    case LINK_STATIC: return format(scene, _("Static field of the class %s"), root->field->owner->short_name);
    default:
        return model_object(scene->model, root->target)->is_pooled ? _("String literal in a constant pool")
                                                                   : _("Held by the JVM");
    }
}

static const char *label_of(Scene *scene, const Link *link) {
    switch (link->kind) {
    case LINK_STATIC: return link->field->name;
    case LINK_STALE_SLOT: return format(scene, _("slot %u"), link->index);
    case LINK_OPERAND: return format(scene, _("operand %u"), link->index);
    case LINK_LIBRARY_FRAME: return _("library code");
    case LINK_RUNNING_CLASS:
    case LINK_LOADER: return _("its loader");
    case LINK_LOADER_KEEPS: return _("has defined");
    case LINK_THREAD:
    case LINK_JVM: return "JVM";
    default: return keep(scene, link_name(scene->model, link));
    }
}

static bool is_folded(const Hold *hold, size_t index) {
    return hold->path->len > FIRST_ROWS + LAST_ROWS + 1 && index >= FIRST_ROWS &&
           index + LAST_ROWS < hold->path->len;
}

/* The index of the next link that has a row. */
static size_t next_shown(const Hold *hold, size_t index) {
    return is_folded(hold, index + 1) ? hold->path->len - LAST_ROWS : index + 1;
}

static void draw_link(Scene *scene, Rect row, const Link *link, float label_width) {
    const Theme *theme = scene->theme;
    const char *label = label_of(scene, link);
    Rect name = cut_left(&row, label_width), way = cut_left(&row, ARROW_LENGTH + 10);
    put_text(scene, rect_inset(name, 2, 0), ALIGN_RIGHT,
             fitting(scene, mono(12.5F), 10.5F, label, name.width - 4), theme->text, label);
    float y = rect_center(row).y;
    const Position points[] = {{way.x + 4, y}, {rect_right(way) - 6, y}};
    bool is_weak = link->field && link->field->is_weak;
    draw_arrow(scene->list, points, G_N_ELEMENTS(points),
               (Style){.stroke = theme->text, .stroke_width = 1.6F, .is_dashed = is_weak},
               key_of("link", link->target));
    draw_object_link(scene, rect_inset(row, 1, 2), model_object(scene->model, link->target));
}

static void add_links(Sheet *sheet, const Hold *hold) {
    Scene *scene = sheet->scene;
    float label_width = 0;
    for (size_t i = 0; i < hold->path->len; i = next_shown(hold, i))
        label_width = MAX(label_width, measure(scene, mono(12.5F), label_of(scene, hold_link(hold, i))) + 5);
    label_width = MIN(label_width, sheet->content.width * 0.3F);
    for (size_t i = 0; i < hold->path->len; i = next_shown(hold, i)) {
        Rect row;
        if (sheet_take(sheet, ROW_HEIGHT, &row)) {
            draw_begin(scene->list, (Group){.key = key_of("link", hold_link(hold, i)->target), .rect = row});
            draw_link(scene, row, hold_link(hold, i), label_width);
            draw_end(scene->list);
        }
        size_t folded = next_shown(hold, i) - i - 1;
        if (folded && sheet_take(sheet, ROW_HEIGHT - 6, &row))
            put_text(scene, row, ALIGN_CENTER, sans(12), scene->theme->comment,
                     format(scene, _("… %s more"), format_count(scene, folded)));
    }
}

static void add_kept(Sheet *sheet, const Hold *hold) {
    Scene *scene = sheet->scene;
    Rect row;
    sheet->used += 6;
    if (!sheet_take(sheet, 28, &row)) return;
    draw_box(scene->list, row, filled(scene->theme->inset, 6));
    scene_help(
        scene, row, _("Keeps alive"),
        _("The object itself, and all that can be reached only through it. This is what a collection could "
          "free once the object is dropped. Heap analysers call it the retained size."));
    row = rect_inset(row, 9, 0);
    take_left(scene, &row, medium(13), scene->theme->muted, _("Keeps alive"));
    take_right(scene, &row, bold(13.5F), scene->theme->text, keep(scene, spell_size(hold->kept_bytes)));
    put_note(scene, row, sans(12.5F), scene->theme->muted,
             hold->kept_count == 1 ? _("only itself")
                                   : format(scene, _("%s objects"), format_count(scene, hold->kept_count)));
}

void add_path(Sheet *sheet, const Hold *hold) {
    Scene *scene = sheet->scene;
    const char *help =
        _("An object is alive if a chain of references leads to it from a GC root. This is a shortest "
          "one; there may be others.");
    if (hold->reach == REACH_GARBAGE) {
        sheet_heading(sheet, _("Why it is garbage"), "", help);
        sheet_paragraph(sheet, scene->theme->text,
                        _("Nothing reaches it any more, but it keeps its room until a collection frees it."));
        return;
    }
    if (hold->path->len == 0) {
        sheet_heading(sheet, _("Why it is alive"), "", help);
        sheet_paragraph(sheet, scene->theme->text,
                        _("No path leads to it through the objects that are shown. It is garbage unless a "
                          "summarised one refers to it."));
        return;
    }
    Rect top = {sheet->content.x, sheet->content.y + sheet->used, sheet->content.width, -sheet->used};
    sheet_heading(sheet, _("Why it is alive"),
                  hold->reach == REACH_WEAK ? _("only weakly") : _("path from a GC root"), help);
    sheet_paragraph(sheet, scene->theme->text, describe_root(scene, hold_link(hold, 0)));
    add_links(sheet, hold);
    if (!scene->model->heap.is_summarised) add_kept(sheet, hold);
    top.height += sheet->used;
    if (sheet->draws) name_part(scene, "path", rect_intersect(top, scene->list->clip));
}
