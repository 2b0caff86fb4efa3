/* The data races found so far, each with the source lines of its two accesses and what would order them. */
#include "model/threads/races.h"
#include "ui/views/threads/threads_view.h"

#define TITLE_HEIGHT 26.0F
#define LABEL_HEIGHT 17.0F
#define CODE_HEIGHT 21.0F
#define PADDING 9.0F
#define CARD_GAP 6.0F
#define SIDE_BY_SIDE_WIDTH 430.0F

enum { MOST_LINE_BYTES = 300, MOST_CARDS = 40 };

/* Without the source, the expression is read back from the bytecode. */
static const char *code_at(Scene *scene, const ActionSite *site) {
    const ModelMethod *method = site_method(scene->model, site);
    const Subject *subject = scene->subject;
    const char *const *lines = method && subject->find_source
                                   ? subject->find_source(subject->sources, model_original(method)->owner)
                                   : NULL;
    int line = site_line(scene->model, site);
    if (lines && line > 0 && line <= (int)g_strv_length((char **)lines)) {
        const char *text = lines[line - 1] + strspn(lines[line - 1], " \t");
        return text_printable(text, strnlen(text, MOST_LINE_BYTES), &scene->list->arena);
    }
    const char *expression = keep(scene, spell_expression_at(scene->model, site));
    return expression ? expression : _("in the library");
}

static void draw_access(Scene *scene, Rect rect, const char *thread, const ActionSite *site, bool writes) {
    const Theme *theme = scene->theme;
    const char *where = keep(scene, spell_action_site(scene->model, site));
    const char *label = format(scene, writes ? _("%s writes") : _("%s reads"), thread);
    scene_on_click(scene, rect, (Action){.kind = ACTION_GO_TO_STEP, .subject = site->step});
    scene_help(scene, rect, format(scene, "%s   %s", label, where), _("Click to go back to that step."));
    Rect row = cut_top(&rect, LABEL_HEIGHT);
    int line = site_line(scene->model, site);
    if (line > 0 && measure(scene, sans(12), where) + measure(scene, medium(13), label) + 10 > row.width)
        where = format(scene, _("line %d"), line);
    take_right(scene, &row, sans(12), theme->muted, where);
    put_thread_name(scene, row, ALIGN_LEFT, medium(13), theme->text, label);
    draw_box(scene->list, rect, filled(theme->panel, 5));
    put_fitted(scene, rect_inset(rect, 6, 0), ALIGN_LEFT, mono(14), 11.5F, theme->text, code_at(scene, site));
}

static float accesses_height(float width) {
    return (width < SIDE_BY_SIDE_WIDTH ? 2.0F : 1.0F) * (LABEL_HEIGHT + CODE_HEIGHT + 2);
}

static float remedy_height(Scene *scene, const ModelRace *race, float width) {
    return paragraph_height(scene, medium(13), keep(scene, spell_race_remedy(scene->model, race)),
                            width - 2 * PADDING) +
           8;
}

static float card_height(Scene *scene, const ModelRace *race, float width, bool is_open) {
    return TITLE_HEIGHT + (is_open ? accesses_height(width) + remedy_height(scene, race, width) : 0);
}

static Key race_key(const ModelRace *race) {
    return key_of("race", race->names);
}

static void draw_title(Scene *scene, Rect row, const ModelRace *race, bool is_open) {
    const Theme *theme = scene->theme;
    int first = site_line(scene->model, &race->event.first),
        second = site_line(scene->model, &race->event.second);
    if (!is_open && first > 0 && second > 0)
        take_right(scene, &row, sans(12), theme->muted,
                   first == second ? format(scene, _("line %d"), first)
                                   : format(scene, _("lines %d and %d"), first, second));
    put_fitted(scene, row, ALIGN_LEFT, mono_bold(15), 12, theme->error.ink,
               keep(scene, spell_race_subject(scene->model, race)));
}

static void draw_race(Scene *scene, Rect card, const ModelRace *race, bool is_open) {
    const Theme *theme = scene->theme;
    const RaceEvent *event = &race->event;
    const ModelMemory *memory = &scene->model->memory;
    draw_begin(scene->list, (Group){.key = race_key(race), .rect = card});
    draw_box(scene->list, card, filled(theme->error.wash, 8));
    Rect rest = rect_inset(card, PADDING, 0), title = cut_top(&rest, TITLE_HEIGHT);
    draw_title(scene, title, race, is_open);
    scene_on_click(scene, title, (Action){.kind = ACTION_UNFOLD, .subject = race_key(race)});
    if (scene_is_pointed_at(scene, title))
        scene_help(scene, title, _("Data race"), keep(scene, spell_race(scene->model, race)));
    if (is_open) {
        Rect second = cut_top(&rest, accesses_height(card.width));
        Rect first = card.width < SIDE_BY_SIDE_WIDTH ? cut_top(&second, second.height / 2)
                                                     : share_left(&second, (second.width - PANEL_GAP) / 2);
        draw_access(scene, rect_inset(first, 0, 1), memory_race_name(memory, race, RACE_FIRST_THREAD),
                    &event->first, event->first_writes);
        draw_access(scene, rect_inset(second, 0, 1), memory_race_name(memory, race, RACE_SECOND_THREAD),
                    &event->second, event->second_writes);
        put_paragraph(scene, rest, ALIGN_LEFT, medium(13), theme->error.ink,
                      keep(scene, spell_race_remedy(scene->model, race)));
    }
    draw_end(scene->list);
}

/* The newest is on top. It is open, and so are the others if all then fit; a click reverses that. */
static void draw_races(Scene *scene, Rect area, const GPtrArray *races) {
    uint32_t count = MIN(races->len, MOST_CARDS);
    const ModelRace *shown[MOST_CARDS];
    float heights[MOST_CARDS], all_open = -CARD_GAP, total = -CARD_GAP;
    for (uint32_t i = 0; i < count; i++) {
        shown[i] = races->pdata[races->len - 1 - i];
        all_open += card_height(scene, shown[i], area.width, all_open <= area.height) + CARD_GAP;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_open =
            (i == 0 || all_open <= area.height) != view_is_unfolded(scene->view, race_key(shown[i]));
        heights[i] = card_height(scene, shown[i], area.width, is_open);
        total += heights[i] + CARD_GAP;
    }
    Rect rest = scroll_begin(scene, area, (Scrolling){PANE_RACES, .height = total});
    for (uint32_t i = 0; i < count; i++) {
        Rect card = cut_top(&rest, heights[i]);
        if (scene_shows(scene, card)) draw_race(scene, card, shown[i], heights[i] > TITLE_HEIGHT);
        cut_top(&rest, CARD_GAP);
    }
    scroll_end(scene);
}

float races_panel_height(Scene *scene, float width) {
    g_autoptr(GPtrArray) races = model_distinct_races(scene->model);
    if (!races->len) return 0;
    return PANEL_TITLE_HEIGHT + PANEL_PADDING +
           card_height(scene, races->pdata[races->len - 1], width - 2 * PANEL_PADDING, true) +
           (float)MIN(races->len - 1, 2) * (TITLE_HEIGHT + CARD_GAP) + 1;
}

void races_panel(Scene *scene, Rect area) {
    const MemoryEvent *state = &scene->model->memory.state;
    g_autoptr(GPtrArray) races = model_distinct_races(scene->model);
    const char *note = state->search == RACES_SOUGHT_NO_MORE
                           ? format(scene, _("up to step %s"), format_count(scene, state->last_step))
                       : races->len ? format(scene, _("%u found"), races->len)
                                    : "";
    Rect inside = panel_begin_noted(
        scene, area, "races", _("Data races"),
        _("Two threads access one variable, at least one writes, and neither access happens-before the "
          "other. The program is then wrong, even if this run prints the right thing."),
        note);
    if (races->len)
        draw_races(scene, inside, races);
    else
        put_hint(scene, inside, _("None so far in this run."));
    draw_end(scene->list);
}
