/* A card for each monitor or lock that is held or waited at, with its owner and its two queues. */
#include "ui/panels/landmarks.h"
#include "ui/panels/threads/threads_view.h"
#include "ui/panels/value_cell.h"

#define TITLE_HEIGHT 28.0F
#define ROW_HEIGHT 24.0F
#define CARD_GAP 6.0F
#define LABEL_WIDTH 62.0F
#define CHIP_GAP 4.0F

static float card_height(const Lock *lock) {
    return TITLE_HEIGHT + ROW_HEIGHT * (float)(1 + (lock->entering->len > 0) + (lock->waiting->len > 0)) + 4;
}

/* A thread's chip has the same key in all rows of a card, so it glides from a queue to the owner's place. */
static void take_chip(Scene *scene, Rect *row, const Census *census, const Lock *lock,
                      const ModelThread *thread) {
    Tone tone = thread_tone(scene, census, thread);
    Rect chip = rect_inset(cut_left(row, measure(scene, medium(12.5F), thread->name) + 15), 0, 2);
    cut_left(row, CHIP_GAP);
    draw_begin(scene->list,
               (Group){.key = key_with(key_of("at lock", lock->object->id), thread->id), .rect = chip});
    draw_box(scene->list, chip, filled(tone.wash, 6));
    put_thread_name(scene, rect_inset(chip, 7, 0), ALIGN_LEFT, medium(12.5F), tone.ink, thread->name);
    draw_end(scene->list);
}

static Rect take_row(Scene *scene, Rect *rest, const char *label, const char *help) {
    Rect row = cut_top(rest, ROW_HEIGHT);
    scene_help(scene, row, label, help);
    put_text(scene, cut_left(&row, LABEL_WIDTH), ALIGN_LEFT, sans(12.5F), scene->theme->muted, label);
    return row;
}

static void draw_queue(Scene *scene, Rect row, const Census *census, const Lock *lock,
                       const GPtrArray *queue) {
    float count_width =
        measure(scene, sans(12.5F), format(scene, "+%s", format_count(scene, queue->len))) + 2;
    for (uint32_t i = 0; i < queue->len; i++) {
        const ModelThread *thread = queue->pdata[i];
        float spared = i + 1 < queue->len ? count_width + CHIP_GAP : 0;
        if (i > 0 && measure(scene, medium(12.5F), thread->name) + 15 + spared > row.width) {
            put_text(scene, row, ALIGN_LEFT, sans(12.5F), scene->theme->muted,
                     format(scene, "+%s", format_count(scene, queue->len - i)));
            return;
        }
        spared = cut_right(&row, spared).width;
        take_chip(scene, &row, census, lock, thread);
        row.width += spared;
    }
}

static void draw_owner(Scene *scene, Rect row, const Census *census, const Lock *lock) {
    Color muted = scene->theme->muted;
    if (lock->entry_count > 1)
        take_right(scene, &row, sans(12.5F), muted, format(scene, _("%u times"), lock->entry_count));
    if (lock->owner && lock->owner->state != THREAD_TERMINATED)
        take_chip(scene, &row, census, lock, lock->owner);
    else
        put_text(scene, row, ALIGN_LEFT, sans(12.5F), muted, lock->entry_count ? _("has ended") : _("none"));
}

static void draw_lock(Scene *scene, Rect rect, const Census *census, const Lock *lock) {
    const Theme *theme = scene->theme;
    const ModelObject *facade = model_lock_facade(scene->model, lock->object);
    const char *name = keep(scene, spell_lock(scene->model, lock->object));
    bool is_touched = scene_touches(scene, (Place){.kind = PLACE_OBJECT, .object = facade->id});
    draw_begin(scene->list,
               (Group){.key = key_with(key_of("lock", facade->id), lock->is_monitor), .rect = rect});
    draw_box(scene->list, rect,
             is_touched ? outlined((Tone){theme->touch.ink, theme->panel}, 8)
                        : bordered(theme->panel, theme->border, 8));
    Rect rest = rect_inset(rect, 9, 0), title = cut_top(&rest, TITLE_HEIGHT);
    take_right(scene, &title, sans(12), theme->muted, lock->is_monitor ? _("monitor") : _("lock"));
    object_tooltip(scene,
                   put_text(scene, title, ALIGN_LEFT,
                            fitting(scene, mono_bold(13.5F), 11.5F, name, title.width),
                            space_tone(theme, facade->space).ink, name),
                   facade);
    draw_owner(scene,
               take_row(scene, &rest, _("owner"),
                        _("Only one thread holds it at a time, but that one may "
                          "enter it again and again.")),
               census, lock);
    if (lock->entering->len)
        draw_queue(
            scene,
            take_row(scene, &rest, _("entering"), _("These threads want it, and go on once it is free.")),
            census, lock, lock->entering);
    if (lock->waiting->len)
        draw_queue(
            scene,
            take_row(scene, &rest, _("waiting"),
                     _("These threads have given it up in wait(), join() or await(). Once they are woken, "
                       "they have to enter it again.")),
            census, lock, lock->waiting);
    draw_end(scene->list);
}

/* The last lock that the running thread holds is kept in sight. */
static Scrolling follow_running_thread(const Scene *scene, const GPtrArray *locks) {
    Scrolling scrolling = {.pane = PANE_LOCKS, .height = -CARD_GAP};
    for (uint32_t i = 0; i < locks->len; i++) {
        const Lock *lock = locks->pdata[i];
        float top = scrolling.height + CARD_GAP;
        scrolling.height = top + card_height(lock);
        if (lock->owner && lock->owner == scene->thread) scrolling.focus = (Span){top, scrolling.height};
    }
    return scrolling;
}

void locks_panel(Scene *scene, Rect area, const Census *census) {
    g_autoptr(GPtrArray) locks = model_locks(scene->model);
    Rect inside =
        panel_begin_noted(scene, area, _("Monitors and locks"),
                          _("Every object has a monitor, which synchronized enters. The locks of "
                            "java.util.concurrent are plain objects that park the threads that wait."),
                          locks->len > 1 ? format_count(scene, locks->len) : "");
    name_panel(scene, "locks");
    if (locks->len == 0) {
        put_hint(scene, inside,
                 _("A monitor or a lock appears here while a thread holds it or waits at it."));
    } else {
        Rect rest = scroll_begin(scene, inside, follow_running_thread(scene, locks));
        for (uint32_t i = 0; i < locks->len; i++) {
            Rect rect = cut_top(&rest, card_height(locks->pdata[i]));
            cut_top(&rest, CARD_GAP);
            if (scene_shows(scene, rect)) draw_lock(scene, rect, census, locks->pdata[i]);
        }
        scroll_end(scene);
    }
    draw_end(scene->list);
}
