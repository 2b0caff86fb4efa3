#include "ui/panels/regions/region.h"

#include "model/heap/roots.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/tlabs.h"

#define STATUS_SIZE 11.5F

RegionEvent region_state(const Scene *scene, uint32_t index) {
    const ModelRegion *region = model_region(&scene->model->heap, index);
    return region ? region->state : (RegionEvent){.index = index};
}

uint32_t region_of_object(const Scene *scene, const ModelObject *object) {
    return object && object->space != SPACE_RUNTIME ? region_holding(scene, object_origin(object).offset)
                                                    : NO_REGION;
}

uint32_t region_in_focus(const Scene *scene) {
    const Model *model = scene->model;
    const GArray *touched = scene->explanation->touched;
    if (!scene->is_question_open && model_is_at(model, EVENT_GC_REGION))
        return model->current.gc_region.region;
    if (model_is_at(model, EVENT_GC_CARDS))
        return region_holding(scene, (uint64_t)model->current.gc_cards.first * CARD_SIZE);
    ObjectId id = flight_subject(scene);
    for (guint i = touched->len; !id && i-- > 0;) id = g_array_index(touched, Location, i).object;
    return region_of_object(
        scene, model_object(model, id && !object_id_is_runtime(id) ? id : scene->view->selected));
}

uint32_t region_run_start(const Scene *scene, uint32_t index) {
    while (index > 0 && region_state(scene, index).kind == REGION_CONTINUED) index--;
    return index;
}

Tone region_tone(const Theme *theme, RegionKind kind) {
    switch (kind) {
    case REGION_UNCOMMITTED: return (Tone){color_fade(theme->comment, 0.7F), theme->inset};
    case REGION_FREE: return (Tone){theme->comment, theme->panel};
    case REGION_EDEN: return theme->eden;
    case REGION_SURVIVOR: return theme->survivor;
    case REGION_OLD: return theme->old;
    default:
        return (Tone){color_mix(theme->old.ink, theme->text, 0.5F),
                      color_mix(theme->old.wash, theme->old.ink, 0.16F)};
    }
}

bool refuse_without_regions(Scene *scene, Rect inside) {
    if (has_regions(scene)) return false;
    put_hint(scene, inside, _("This is for a heap of regions: see -XX:+UseG1GC."));
    draw_end(scene->list);
    return true;
}

/* ---- Words ---- */

const char *region_kind_help(RegionKind kind) {
    switch (kind) {
    case REGION_UNCOMMITTED:
        return _("An uncommitted region takes no memory yet. The heap may grow into it, up to -Xmx.");
    case REGION_FREE:
        return _("A free region may next become Eden, Survivor, Old or part of a humongous object.");
    case REGION_EDEN:
        return _("New objects are born in Eden regions. The next young pause copies the live ones out, and "
                 "frees the regions.");
    case REGION_SURVIVOR:
        return _("A survivor region holds what the last pause has copied and found too young for Old. The "
                 "next pause copies it again.");
    case REGION_OLD:
        return _("An old region holds promoted objects. Only marking finds its garbage, and a mixed pause "
                 "wins the room back.");
    default:
        return _("An object of more than half a region is humongous. It gets a run of regions to itself, "
                 "counts as old and is never copied. The rest of its last region is wasted.");
    }
}

static const char *chosen_help(void) {
    return _("The collection set is the regions that this pause evacuates: it copies their live objects out, "
             "and frees them.");
}

static const char *candidate_help(void) {
    return _("A candidate is an old region in which marking has found so much garbage that a mixed pause "
             "will evacuate it.");
}

static const char *describe_marked(Scene *scene, const RegionEvent *region) {
    const char *marked = format_size(scene, region->marked);
    if (!scene->model->heap.cycle.is_running)
        return format(scene, _("The last marking found %s alive here: the strong part of the bar."), marked);
    return format(scene,
                  _("%s is marked so far. Marking judges the first %s, up to the line called TAMS (top at "
                    "mark start). All above it counts as alive."),
                  marked, format_size(scene, region->mark_top));
}

static const char *describe_remembered(Scene *scene, const RegionEvent *region) {
    return format(scene,
                  ngettext("Its remembered set (RSet) lists %u card of Old that may refer into it, so that "
                           "it can be evacuated without reading all of Old.",
                           "Its remembered set (RSet) lists %u cards of Old that may refer into it, so that "
                           "it can be evacuated without reading all of Old.",
                           region->remembered_count),
                  region->remembered_count);
}

static bool has_marks(const RegionEvent *region) {
    return region->marked || region->mark_top;
}

void region_help(Scene *scene, Rect rect, const RegionEvent *region) {
    if (!scene_is_pointed_at(scene, rect)) return;
    const char *title = format(scene, _("Region %u · %s"), region->index, _(region_kind_name(region->kind)));
    g_autoptr(GString) text = g_string_new(region_kind_help(region->kind));
    if (region->is_chosen || region->is_candidate)
        g_string_assign(text, region->is_chosen ? chosen_help() : candidate_help());
    if (has_marks(region)) spell_sentence(text, describe_marked(scene, region));
    if (region->remembered_count) spell_sentence(text, describe_remembered(scene, region));
    if (region->kind > REGION_FREE) {
        title = format(scene, "%s · %s", title,
                       format_usage(scene, region->used, scene->model->heap.region_size));
        if (!scene->view->slide) spell_sentence(text, _("Click to open or close it."));
    }
    scene_help(scene, rect, title, text->str);
}

/* ---- The bar and the status ---- */

/* Every part is always there, if only unseen, so that it has something to grow from. */
void draw_region_bar(Scene *scene, Rect bar, const RegionEvent *region) {
    uint64_t size = scene->model->heap.region_size;
    Tone tone = region_tone(scene->theme, region->kind);
    draw_usage_bar(scene, bar, (Usage){region->used, size}, color_mix(tone.wash, tone.ink, 0.36F),
                   scene->theme->panel);
    draw_usage_bar(scene, bar, (Usage){region->marked, size}, tone.ink, (Color){0});
    float x = bar.x + (bar.width - 2) * (float)region->mark_top / (float)size;
    draw_box(scene->list, (Rect){x, bar.y - 2, 2, bar.height + 4},
             filled(color_fade(scene->theme->text, region->mark_top ? 0.6F : 0), 1));
}

static void take_status(Scene *scene, Rect *row, Font font, Color color, const char *text, const char *help) {
    if (measure(scene, font, text) <= row->width)
        scene_help(scene, take_left(scene, row, font, color, text), text, help);
}

static void take_tlab(Scene *scene, Rect *row, const RegionEvent *region) {
    const GArray *tlabs = scene->model->heap.tlabs;
    for (guint i = 0; i < tlabs->len; i++) {
        const TlabEvent *tlab = &g_array_index(tlabs, TlabEvent, i);
        if (region_holding(scene, tlab->offset) != region->index) continue;
        const char *title = tlab_title(scene, tlab);
        if (measure(scene, sans(STATUS_SIZE), title) <= row->width)
            tlab_help(scene, take_left(scene, row, sans(STATUS_SIZE), scene->theme->eden.ink, title), tlab);
    }
}

static void take_dirty_cards(Scene *scene, Rect *row, const RegionEvent *region) {
    uint64_t size = scene->model->heap.region_size;
    size_t dirty = model_dirty_cards(scene->model, (size_t)(region->index * size / CARD_SIZE),
                                     (size_t)MAX(size / CARD_SIZE, 1));
    if (dirty == 0) return;
    take_status(scene, row, medium(STATUS_SIZE), scene->theme->old.ink,
                format(scene, _("%s dirty"), format_count(scene, dirty)),
                _("A card stands for 512 bytes, and storing a reference there makes it dirty. The next pause "
                  "reads the dirty cards, and notes what it finds in the remembered sets."));
}

void draw_region_status(Scene *scene, Rect row, const RegionEvent *region) {
    const Theme *theme = scene->theme;
    const ModelHeap *heap = &scene->model->heap;
    if (region->is_chosen)
        take_status(scene, &row, bold(STATUS_SIZE), theme->text,
                    row.width < 190 ? _("CSet") : _("collection set"), chosen_help());
    else if (region->is_candidate)
        take_status(scene, &row, bold(STATUS_SIZE), theme->old.ink, _("candidate"), candidate_help());
    if (has_marks(region))
        take_status(scene, &row, sans(STATUS_SIZE), theme->muted,
                    format(scene, heap->cycle.is_running ? _("%u%% marked") : _("%u%% live"),
                           (unsigned)(region->marked * 100 / heap->region_size)),
                    describe_marked(scene, region));
    if (region->remembered_count)
        take_status(scene, &row, sans(STATUS_SIZE), theme->muted,
                    format(scene, _("RSet %u"), region->remembered_count),
                    describe_remembered(scene, region));
    if (region->kind == REGION_EDEN) take_tlab(scene, &row, region);
    if (region->kind >= REGION_OLD) take_dirty_cards(scene, &row, region);
}
