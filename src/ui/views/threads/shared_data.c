/* What the threads can all reach: the program's static variables, the library's collections and atomics that
 * they share, and the fields and elements that they have lately touched. Each says who wrote it last, and who
 * still holds a value that it no longer has. */
#include "model/lines/phrases.h"
#include "model/state/library.h"
#include "model/threads/sharing.h"
#include "ui/views/threads/threads_view.h"
#include "ui/widgets/value_cell.h"

#define ROW_HEIGHT 52.0F

typedef struct {
    Cell cell;
    const char *name;
    const Shared *shared; /* NULL if no thread has touched it lately */
    const char *kind;     /* said of it then */
} Datum;

/* ---- Collections and atomics, which only the library's code touches ---- */

enum { MOST_FRAMES = 32, MOST_HOPS = 3, MOST_VISITED = 2000 };

#define ALL_THREADS UINT32_MAX

/* An object that has been come across, under the first name that led to it. */
typedef struct {
    const ModelObject *object;
    const char *name;
    ThreadId thread; /* that reaches it, or ALL_THREADS if several do */
} Reached;

typedef struct {
    Scene *scene;
    GArray *reached;
    GHashTable *indexes; /* by ObjectId, plus one */
} Survey;

/* It follows the fields of the program's own objects, and what its lambdas have captured. */
static void visit(Survey *survey, Value value, const char *name, ThreadId thread, int hops) {
    const ModelObject *object = model_object(survey->scene->model, value_object(value));
    if (!object || survey->reached->len == MOST_VISITED) return;
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(survey->indexes, GUINT_TO_POINTER(object->id)));
    if (!index) {
        index = g_array_append_vals(survey->reached, &(Reached){object, name, thread}, 1)->len;
        g_hash_table_insert(survey->indexes, GUINT_TO_POINTER(object->id), GUINT_TO_POINTER(index));
    } else {
        Reached *reached = &g_array_index(survey->reached, Reached, index - 1);
        if (!reached->name) reached->name = name;
        if (reached->thread == thread || reached->thread == ALL_THREADS) return;
        thread = reached->thread = ALL_THREADS;
    }
    for (uint32_t i = 0; hops > 0 && i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        const char *own = field->name + (g_str_has_prefix(field->name, "val$") ? strlen("val$") : 0);
        if (field->owner->is_user || field->owner->is_hidden)
            visit(survey, model_field(object, field), field->owner->is_user ? own : NULL, thread, hops - 1);
    }
}

static void visit_thread(Survey *survey, const ModelThread *thread) {
    for (uint32_t depth = thread->depth, count = 0; depth-- > 0 && count < MOST_FRAMES;) {
        const ModelFrame *frame = &thread->frames[depth];
        count += frame->is_stepped;
        for (uint32_t slot = 0; frame->method->owner->is_user && slot < frame->local_count; slot++) {
            bool is_in_scope = false;
            const char *name = keep(survey->scene, model_local_name(frame, slot, &is_in_scope));
            if (is_in_scope || !name) visit(survey, model_local(frame, slot), name, thread->id, MOST_HOPS);
        }
    }
}

static void visit_statics(Survey *survey, const ModelClass *class) {
    for (uint32_t i = 0; i < class->statics->len; i++) {
        const ModelField *field = class->statics->pdata[i];
        visit(survey, model_static(survey->scene->model, field),
              format(survey->scene, "%s.%s", class->short_name, field->name), ALL_THREADS, MOST_HOPS);
    }
}

/* An atomic stands for the value in it, and a collection for its size. One that is made for threads counts
 * even before a second one has it. */
static void add_container(Scene *scene, GArray *data, const Reached *reached) {
    const ModelObject *object = reached->object;
    bool is_concurrent = g_str_has_prefix(object->class->name, "java.util.concurrent.");
    if (!is_concurrent && reached->thread != ALL_THREADS) return;
    const ModelField *inner = is_concurrent && strstr(object->class->name, ".Atomic")
                                  ? model_field_named(object->class, "value")
                                  : NULL;
    int32_t count = library_item_count(scene->model, object);
    Datum datum = {.name = reached->name ? reached->name : format_id(scene, object->id),
                   .kind = object->class->short_name};
    if (inner) {
        datum.cell =
            (Cell){.place = location_of_field(object->id, inner), .value = model_field(object, inner)};
    } else if (count >= 0) {
        datum.cell = (Cell){.place.object = object->id, .value = value_of_integer(SLOT_INT, count)};
        datum.name = format(scene, "%s.size()", datum.name);
        if (count) datum.kind = keep(scene, phrase_briefly(scene->model, value_of_object(object->id)));
    } else {
        return;
    }
    g_array_append_val(data, datum);
}

static void add_containers(Scene *scene, GArray *data) {
    const Model *model = scene->model;
    g_autoptr(GArray) reached = g_array_new(false, false, sizeof(Reached));
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    Survey survey = {scene, reached, indexes};
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        if (class && class->is_user && class->state >= CLASS_LINKED) visit_statics(&survey, class);
    }
    for (ThreadId id = 0; id < model->threads->len; id++)
        if (model_thread_is_listed(model_thread(model, id))) visit_thread(&survey, model_thread(model, id));
    for (uint32_t i = 0; i < reached->len; i++)
        add_container(scene, data, &g_array_index(reached, Reached, i));
}

/* ---- Fields and elements ---- */

static void add_statics(Scene *scene, GArray *data, const ModelClass *class) {
    for (uint32_t i = 0; i < class->statics->len; i++) {
        const ModelField *field = class->statics->pdata[i];

        if (field->access & (ACC_FINAL | ACC_SYNTHETIC)) continue;
        Location place = location_of_field(0, field);
        Datum datum = {{.place = place, .value = model_static(scene->model, field)},
                       format(scene, "%s.%s", class->short_name, field->name),
                       sharing_find(scene->model->sharing, place),
                       _("static")};
        g_array_append_val(data, datum);
    }
}

static void add_part_of_object(Scene *scene, GArray *data, Location place) {
    const ModelObject *object = model_object(scene->model, place.object);
    if (!object) return;
    const char *id = format_id(scene, object->id), *type = keep(scene, spell_object_type(object));
    Datum datum = {{.place = place}, .shared = sharing_find(scene->model->sharing, place), .kind = ""};
    if (place.kind == LOCATION_ELEMENT) {
        datum.cell.value = model_element(object, (int32_t)place.index);
        datum.name = format(scene, "%s[%u]", id, place.index);
    }
    for (uint32_t i = 0; place.kind == LOCATION_FIELD && i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        if (field->offset != place.index) continue;
        datum.cell.value = model_field(object, field);
        datum.name = format(scene, "%s %s.%s", id, type, field->name);
    }
    if (datum.name) g_array_append_val(data, datum);
}

static GArray *gather(Scene *scene) {
    const Model *model = scene->model;
    const Sharing *sharing = model->sharing;
    GArray *data = g_array_new(false, false, sizeof(Datum));
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        if (class && class->is_user && class->state >= CLASS_LINKED) add_statics(scene, data, class);
    }
    add_containers(scene, data);
    for (uint32_t i = 0; i < sharing->places->len; i++)
        add_part_of_object(scene, data, g_array_index(sharing->places, Shared, i).place);
    if (!sharing_find(sharing, sharing->next.place)) add_part_of_object(scene, data, sharing->next.place);
    return data;
}

typedef struct {
    const char *text;
    bool is_alarming;
} Remark;

static Remark remark_on(Scene *scene, const Datum *datum) {
    const Model *model = scene->model;
    const Shared *shared = datum->shared;
    if (!shared) return (Remark){datum->kind, false};
    for (size_t i = 0; i < SHARING_READING_LIMIT; i++) {
        const Reading *reading = &shared->readings[i];
        if (reading->is_stale && sharing_is_in_use(model, reading))
            return (Remark){format(scene, _("%s still has the old %s"),
                                   model_name_of_thread(model, reading->thread),
                                   keep(scene, spell_value(reading->value))),
                            true};
    }
    if (shared->lost_at)
        return (Remark){format(scene, _("update lost at step %s"), format_count(scene, shared->lost_at)),
                        true};
    const char *last = model_name_of_thread(model, shared->last_thread);
    return (Remark){format(scene, shared->was_written ? _("%s has written it") : _("%s has read it"), last),
                    false};
}

static void draw_datum(Scene *scene, Rect rect, const Datum *datum) {
    const Theme *theme = scene->theme;
    Remark remark = remark_on(scene, datum);
    rect = rect_inset(rect, 0, 2);
    draw_begin(scene->list,
               (Group){.key = key_with(location_key(scene, datum->cell.place), 1), .rect = rect});
    draw_box(scene->list, rect,
             remark.is_alarming ? outlined(theme->error, 8) : bordered(theme->inset, theme->border, 8));
    Rect rest = rect_inset(rect, 9, 5);
    draw_slot(scene, rect_inset(cut_right(&rest, clamp(rest.width * 0.27F, 46, 110)), 0, 3), datum->cell, 17,
              false);
    cut_right(&rest, 6);
    Rect name = cut_top(&rest, rest.height / 2);
    const char *shown = method_name_within(scene, datum->name, mono_bold(11.5F), name.width);
    put_fitted(scene, name, ALIGN_LEFT, mono_bold(13.5F), 11.5F, theme->text, shown);
    put_fitted(scene, rest, ALIGN_LEFT, medium(12.5F), 11,
               remark.is_alarming ? theme->error.ink : theme->muted, remark.text);
    draw_end(scene->list);
}

/* What this step touches, or else what was touched last. */
static size_t focus_of(const Scene *scene, const GArray *data) {
    size_t focus = 0;
    uint64_t latest = 0;
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        if (scene_touches(scene, datum->cell.place)) return i;
        if (!datum->shared || datum->shared->last_step <= latest) continue;
        latest = datum->shared->last_step;
        focus = i;
    }
    return focus;
}

void shared_data_panel(Scene *scene, Rect area) {
    Rect inside =
        panel_begin_noted(scene, area, "shared", _("Shared data"),
                          _("Static fields and objects belong to no thread. A thread copies a value to "
                            "its own stack to work on it, and another may change the original "
                            "before the result is stored."),
                          _("in the heap"));
    g_autoptr(GArray) data = gather(scene);
    if (data->len == 0) {
        put_hint(scene, inside, _("Static variables, and the fields that threads touch, appear here."));
    } else {
        RowRange rows =
            rows_begin(scene, inside, PANE_SHARED_DATA, ROW_HEIGHT, data->len, focus_of(scene, data));
        for (size_t i = rows.first; i < rows.end; i++)
            draw_datum(scene, row_at(rows.content, ROW_HEIGHT, i), &g_array_index(data, Datum, i));
        scroll_end(scene);
    }
    draw_end(scene->list);
}
