/* A card for each monitor or lock that is held or waited at, with its owner and its two queues. */
#include "ui/views/threads/threads_view.h"
#include "ui/widgets/value_cell.h"

#define TITLE_HEIGHT 28.0F
#define ROW_HEIGHT 24.0F
#define CARD_GAP 6.0F
#define LABEL_WIDTH 62.0F
#define CHIP_GAP 4.0F

static float card_height(const Lock *lock) {
    return TITLE_HEIGHT + ROW_HEIGHT * (float)(1 + (lock->entering->len > 0) + (lock->waiting->len > 0)) + 4;
}

/* A thread's chip has the same key in all rows of a card, so it glides from a queue to the owner's place. */
static void take_chip(Scene *scene, Rect *row, const ThreadList *list, const Lock *lock,
                      const ModelThread *thread) {
    Tone tone = thread_tone(scene, list, thread);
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

static void draw_queue(Scene *scene, Rect row, const ThreadList *list, const Lock *lock,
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
        take_chip(scene, &row, list, lock, thread);
        row.width += spared;
    }
}

static void draw_owner(Scene *scene, Rect row, const ThreadList *list, const Lock *lock) {
    Color muted = scene->theme->muted;
    if (lock->entry_count > 1)
        take_right(scene, &row, sans(12.5F), muted, format(scene, _("%u times"), lock->entry_count));
    if (lock->owner && lock->owner->state != THREAD_TERMINATED)
        take_chip(scene, &row, list, lock, lock->owner);
    else
        put_text(scene, row, ALIGN_LEFT, sans(12.5F), muted, lock->entry_count ? _("has ended") : _("none"));
}

static void draw_lock(Scene *scene, Rect rect, const ThreadList *list, const Lock *lock) {
    const Theme *theme = scene->theme;
    const ModelObject *facade = model_lock_facade(scene->model, lock->object);
    const char *name = keep(scene, spell_lock(scene->model, lock->object));
    bool is_touched = scene_touches(scene, (Location){.kind = LOCATION_OBJECT, .object = facade->id});
    draw_begin(scene->list,
               (Group){.key = key_with(key_of("lock", facade->id), lock->is_monitor), .rect = rect});
    draw_box(scene->list, rect,
             is_touched ? outlined((Tone){theme->touch.ink, theme->panel}, 8)
                        : bordered(theme->panel, theme->border, 8));
    Rect rest = rect_inset(rect, 9, 0), title = cut_top(&rest, TITLE_HEIGHT);
    take_right(scene, &title, sans(12), theme->muted, lock->is_monitor ? _("monitor") : _("lock"));
    object_tooltip(scene,
                   put_fitted(scene, title, ALIGN_LEFT, mono_bold(13.5F), 11.5F,
                              space_tone(scene, facade->space).ink, name),
                   facade);
    draw_owner(scene,
               take_row(scene, &rest, _("owner"),
                        _("Only one thread holds it at a time, but that one may "
                          "enter it again and again.")),
               list, lock);
    if (lock->entering->len)
        draw_queue(
            scene,
            take_row(scene, &rest, _("entering"), _("These threads want it, and go on once it is free.")),
            list, lock, lock->entering);
    if (lock->waiting->len)
        draw_queue(
            scene,
            take_row(scene, &rest, _("waiting"),
                     _("These threads have given it up in wait(), join() or await(). Once they are woken, "
                       "they have to enter it again.")),
            list, lock, lock->waiting);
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

void locks_panel(Scene *scene, Rect area, const ThreadList *list) {
    g_autoptr(GPtrArray) locks = model_locks(scene->model);
    Rect inside =
        panel_begin_noted(scene, area, "locks", _("Monitors and locks"),
                          _("Every object has a monitor, which synchronized enters. The locks of "
                            "java.util.concurrent are plain objects that park the threads that wait."),
                          locks->len > 1 ? format_count(scene, locks->len) : "");
    if (locks->len == 0) {
        put_hint(scene, inside,
                 _("A monitor or a lock appears here while a thread holds it or waits at it."));
    } else {
        Rect rest = scroll_begin(scene, inside, follow_running_thread(scene, locks));
        for (uint32_t i = 0; i < locks->len; i++) {
            Rect rect = cut_top(&rest, card_height(locks->pdata[i]));
            cut_top(&rest, CARD_GAP);
            if (scene_shows(scene, rect)) draw_lock(scene, rect, list, locks->pdata[i]);
        }
        scroll_end(scene);
    }
    draw_end(scene->list);
}

/* ---- A deadlock ---- */

/* A deadlock as a ring: each thread, then what it waits for, then the thread that holds that. The ring runs
 * clockwise, down the right of two columns and up the left. A long one is cut short. */

#define NODE_HEIGHT 34.0F
#define LEAST_PITCH 54.0F
#define USUAL_PITCH 96.0F
#define ARROW_WIDTH 84.0F
#define SENTENCE_HEIGHT 104.0F

typedef struct {
    const char *text;
    const char *verb; /* on the arrow to the next node */
    bool is_thread, is_gap;
    Key key;
} Node;

typedef struct {
    Rect area;
    uint32_t rows; /* there are twice as many nodes */
    float node_width, node_height;
} Ring;

static Node node_of_wait(Scene *scene, const Ring *ring, const ModelThread *thread) {
    Wait wait = model_wait_of(scene->model, thread);
    Node node = {keep(scene, spell_lock(scene->model, wait.object)), _("held by"),
                 .key = key_of("awaited in cycle", thread->id)};
    if (wait.object && !model_mirrored_class(scene->model, wait.object) &&
        measure(scene, mono_bold(11.5F), node.text) > ring->node_width - 14)
        node.text = format(scene, wait.kind == WAIT_LOCK ? _("lock %s") : _("monitor %s"),
                           format_id(scene, model_lock_facade(scene->model, wait.object)->id));
    if (wait.kind == WAIT_CLASS) node.verb = _("initializer");
    if (wait.kind == WAIT_JOIN) node = (Node){"join()", _("needs end of"), .key = node.key};
    return node;
}

static Node node_at(Scene *scene, const Ring *ring, const GPtrArray *cycle, uint32_t index) {
    uint32_t member = index / 2, hidden = cycle->len - member;
    bool is_last = member == ring->rows - 1;
    if (is_last && hidden > 1 && index % 2 == 0)
        return (Node){format(scene, _("%s more threads"), format_count(scene, hidden)), _("waits for"),
                      .is_gap = true, .key = key_of("rest of cycle", 0)};
    const ModelThread *thread = cycle->pdata[is_last ? cycle->len - 1 : member];
    if (index % 2) return node_of_wait(scene, ring, thread);
    return (Node){thread->name, _("waits for"), .is_thread = true, .key = key_of("in cycle", thread->id)};
}

static Rect place_of(const Ring *ring, uint32_t index) {
    index %= 2 * ring->rows;
    bool is_right = index >= 1 && index <= ring->rows;
    uint32_t row = index == 0 ? 0 : is_right ? index - 1 : 2 * ring->rows - index;
    float pitch = (ring->area.height - ring->node_height) / (float)MAX(ring->rows - 1, 1);
    return (Rect){is_right ? rect_right(ring->area) - ring->node_width : ring->area.x,
                  ring->area.y + (float)row * pitch, ring->node_width, ring->node_height};
}

static void draw_node(Scene *scene, Rect rect, const Node *node) {
    const Theme *theme = scene->theme;
    Rect inside = rect_inset(rect, 7, 0);
    draw_box(scene->list, rect,
             node->is_gap      ? dashed((Color){0}, theme->error.ink, rect.height / 2)
             : node->is_thread ? outlined(theme->error, rect.height / 2)
                               : outlined((Tone){theme->muted, theme->panel}, 5));
    if (node->is_thread)
        put_thread_name(scene, inside, ALIGN_CENTER,
                        fitting(scene, bold(14.5F), 11, node->text, inside.width), theme->error.ink,
                        node->text);
    else
        put_fitted(scene, inside, ALIGN_CENTER, node->is_gap ? medium(13) : mono_bold(13), 10.5F, theme->text,
                   node->text);
}

/* A label stands on the inner side of an upright arrow, and on the outer side of a level one. */
static void draw_edge(Scene *scene, const Ring *ring, Rect from, Rect to, const char *verb, Key target) {
    Position start = rect_center(from), end = rect_center(to);
    Align align = ALIGN_CENTER;
    Rect label;
    if (from.x == to.x) {
        float direction = to.y > from.y ? 1 : -1, width = ring->area.width / 2 - ring->node_width / 2 - 8;
        start.y += direction * (from.height / 2 + 2);
        end.y -= direction * (to.height / 2 + 2);
        label =
            (Rect){direction > 0 ? start.x - 8 - width : start.x + 8, (start.y + end.y) / 2 - 7, width, 14};
        align = direction > 0 ? ALIGN_RIGHT : ALIGN_LEFT;
    } else {
        float direction = to.x > from.x ? 1 : -1;
        start.x += direction * (from.width / 2 + 2);
        end.x -= direction * (to.width / 2 + 2);
        if (ring->rows == 1) start.y = end.y -= direction * 5;
        label = rect_around((Position){(start.x + end.x) / 2, start.y - direction * 10},
                            fabsf(end.x - start.x), 14);
    }
    draw_arrow(scene->list, (Position[]){start, end}, 2,
               (Style){.stroke = scene->theme->error.ink, .stroke_width = 1.8F}, target);
    put_fitted(scene, label, align, sans(12), 10, scene->theme->muted, verb);
}

static void draw_ring(Scene *scene, Rect area, const GPtrArray *cycle) {
    float node_height = MIN(NODE_HEIGHT, area.height * 0.3F);
    uint32_t most_rows = MAX(2, 1 + (uint32_t)((area.height - node_height) / LEAST_PITCH));
    Ring ring = {.rows = MIN(cycle->len, most_rows), .node_height = node_height};
    ring.area = rect_around(rect_center(area), area.width,
                            MIN(area.height, node_height + (float)(ring.rows - 1) * USUAL_PITCH));
    ring.node_width = (area.width - MIN(ARROW_WIDTH, area.width * 0.28F)) / 2;
    for (uint32_t i = 0; i < 2 * ring.rows; i++) {
        Node node = node_at(scene, &ring, cycle, i),
             next = node_at(scene, &ring, cycle, (i + 1) % (2 * ring.rows));
        draw_begin(scene->list, (Group){.key = node.key, .rect = place_of(&ring, i)});
        draw_node(scene, place_of(&ring, i), &node);
        draw_end(scene->list);
        draw_edge(scene, &ring, place_of(&ring, i), place_of(&ring, i + 1), node.verb, next.key);
    }
}

float deadlock_panel_height(const ThreadList *list) {
    const GPtrArray *cycle = list->deadlocks->pdata[0];
    return PANEL_TITLE_HEIGHT + PANEL_PADDING + SENTENCE_HEIGHT + 20 + (float)cycle->len * (LEAST_PITCH + 10);
}

void deadlock_panel(Scene *scene, Rect area, const ThreadList *list) {
    const GPtrArray *cycle = list->deadlocks->pdata[0];
    uint32_t count = list->deadlocks->len;
    const char *sentence = keep(scene, spell_deadlock(scene->model, cycle));
    Rect rest =
        panel_begin_noted(scene, area, "deadlock", _("Deadlock"),
                          _("Each of these threads waits for something that only the next one can give. "
                            "Taking locks in the same order everywhere prevents such a cycle."),
                          count > 1 ? format(scene, _("1 of %u cycles"), count) : _("a cycle of waits"));
    scene_help(scene, rest, _("Deadlock"), sentence);
    if (rest.height > 2.5F * SENTENCE_HEIGHT) {
        Rect text = rect_inset(cut_bottom(&rest, SENTENCE_HEIGHT), 2, 0);
        put_paragraph(scene, text, ALIGN_LEFT, fitting_paragraph(scene, sans(15), 12, sentence, text),
                      scene->theme->text, sentence);
    }
    draw_ring(scene, rect_inset(rest, 2, 5), cycle);
    draw_end(scene->list);
}
