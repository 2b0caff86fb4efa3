#include "ui/lesson/words.h"

#include "ui/lesson/controls.h"
#include "ui/lesson/prose.h"

#define TEXT_GAP 8.0F
#define PADDING 7.0F
#define SIDE_PADDING 0.9F /* in sizes of the font */
#define LEGIBLE_SIZE 16.0F

/* What is set smaller than the text around it stays legible, as long as that is. */
static float smaller(float size, float factor) {
    return MAX(roundf(size * factor), MIN(size, LEGIBLE_SIZE));
}

static Tone right_tone(const Theme *theme) {
    return theme->eden;
}

/* ---- Passages ---- */

typedef struct {
    const char *label, *text;
    Tone tone;
    Face face;
    bool is_quoted; /* small and pale */
} Passage;

static Font font_of(const Passage *passage, float size) {
    return (Font){passage->face, passage->is_quoted ? smaller(size, 0.8F) : size};
}

static Font label_font(float size) {
    return bold(smaller(size, 0.72F));
}

static float label_width(const Scene *scene, const Passage *passage, float size) {
    return passage->label ? measure(scene, label_font(size), passage->label) + 1.3F * size : 0;
}

static float passage_height(Scene *scene, const Passage *passage, float size, float width) {
    if (!passage->text) return 0;
    Font font = font_of(passage, size);
    width -= label_width(scene, passage, font.size);
    return prose_height(scene, font, passage->text, width) + TEXT_GAP;
}

static void take_passage(Scene *scene, Rect *rest, const Passage *passage, float usual_size) {
    if (!passage->text) return;
    const Theme *theme = scene->theme;
    Rect area = cut_top(rest, passage_height(scene, passage, usual_size, rest->width));
    Font font = font_of(passage, usual_size);
    float size = font.size;
    Rect label = cut_left(&area, label_width(scene, passage, size));
    if (passage->label) {
        label = (Rect){label.x, label.y + 0.04F * size, label.width - 0.5F * size, 1.24F * size};
        draw_box(scene->list, label,
                 passage->is_quoted ? bordered(theme->inset, theme->border, 8)
                                    : filled(passage->tone.ink, 8));
        put_text(scene, label, ALIGN_CENTER, label_font(size),
                 passage->is_quoted ? theme->muted : theme->on_accent, passage->label);
    }
    g_autofree char *plain = passage->is_quoted ? prose_plain(passage->text) : NULL;
    put_prose(scene, area, font, plain ? theme->muted : theme->text, plain ? plain : passage->text);
}

/* `choice` may be NULL. */
static Passage verdict_on(Scene *scene, const AnswerChoice *choice, bool repeats_it) {
    if (!choice) return (Passage){0};
    bool is_right = choice->id == CHOICE_RIGHT;
    const char *code = format(scene, "`%s`", choice->text);
    return (Passage){is_right ? C_("an answer", "Right") : C_("an answer", "Not right"),
                     !choice->why ? code
                     : repeats_it ? format(scene, _("%s: %s"), code, choice->why)
                                  : choice->why,
                     is_right ? right_tone(scene->theme) : scene->theme->error, .face = FACE_SANS_MEDIUM};
}

static bool is_marked(const Slide *slide) {
    return slide->picked && !slide->withholds_verdict;
}

/* The choices stand between the last two. */
enum { PASSAGE_COUNT = 7 };

typedef struct {
    Passage each[PASSAGE_COUNT];
} Passages;

/* A correction takes the caption's place, which is then only quoted. A verdict takes the room of all that is
 * above the question, so that the panels keep theirs. */
static Passages passages_of(const Slide *slide, Scene *scene) {
    const Theme *theme = scene->theme;
    Passage question = {slide->question_label, slide->question, theme->accent, .face = FACE_SANS_BOLD};
    if (is_marked(slide))
        return (Passages){{[PASSAGE_COUNT - 2] = question, verdict_on(scene, slide->picked, false)}};
    return (Passages){{
        {_("We asked"), slide->asked, theme->accent, .face = FACE_SANS_MEDIUM},
        {_("Answer"), slide->answer, theme->touch, .face = FACE_SANS_BOLD},
        verdict_on(scene, slide->given, true),
        {_("In this run"), slide->correction, theme->error, .face = FACE_SANS_MEDIUM},
        {slide->correction ? _("As written") : NULL, slide->caption,
         .face = slide->correction ? FACE_SANS : FACE_SANS_MEDIUM, .is_quoted = slide->correction != NULL},
        question,
    }};
}

/* ---- Choices ---- */

/* In sizes of the font. */
#define NUMBER_WIDTH 2.0F
#define CHOICE_PADDING 0.16F
#define CHOICE_END 0.8F

static Font choice_font(float size) {
    return medium(smaller(size, 0.9F));
}

/* They fill rows as words do. Gives the height of all, with the gap below. */
static float place_choices(const Slide *slide, Scene *scene, Rect area, float size, Rect *places) {
    Font font = choice_font(size);
    float frame = (NUMBER_WIDTH + CHOICE_END) * font.size, x = 0, y = 0, bottom = 0;
    for (size_t i = 0; i < slide->choice_count; i++) {
        const char *text = slide->choices[i].text;
        float width = slide->stacks_choices ? area.width
                                            : MIN(ceilf(measure(scene, font, text) + frame) + 1, area.width);
        float height = prose_height(scene, font, text, width - frame) + 2 * CHOICE_PADDING * font.size;
        if (x + width > area.width) {
            x = 0;
            y = bottom;
        }
        places[i] = (Rect){area.x + x, area.y + y, width, height};
        x += width + TEXT_GAP;
        bottom = MAX(bottom, y + height + TEXT_GAP);
    }
    return bottom;
}

static void draw_choice(const Slide *slide, Scene *scene, Rect place, size_t index, Font font) {
    const Theme *theme = scene->theme;
    const AnswerChoice *choice = &slide->choices[index];
    Tone tone = choice != slide->picked || !is_marked(slide) ? theme->accent
                : choice->id == CHOICE_RIGHT                 ? right_tone(theme)
                                                             : theme->error;
    bool is_lit = slide->has_controls && scene_is_pointed_at(scene, place);
    draw_box(scene->list, place,
             choice == slide->picked ? outlined(tone, 8)
                                     : bordered(theme->inset, is_lit ? tone.ink : theme->border, 8));
    if (slide->has_controls) {
        on_labelled_click(scene, place, picking(index), choice->text);
        scene_help(scene, place, _("Pick this answer, or take it back"),
                   format(scene, _("Key: %s"), format(scene, "%zu", index + 1)));
    }
    Rect rest = rect_inset(place, 0, CHOICE_PADDING * font.size),
         number = cut_left(&rest, NUMBER_WIDTH * font.size);
    cut_right(&rest, CHOICE_END * font.size);
    /* The number is drawn as the key that it is, lest it be read as part of the answer. */
    Rect key = rect_around(rect_center(cut_top(&number, LINE_SPACING * font.size)), 1.2F * font.size,
                           1.2F * font.size);
    key.x -= 0.15F * font.size;
    draw_box(scene->list, key, filled(choice == slide->picked ? tone.ink : theme->muted, 6));
    put_text(scene, key, ALIGN_CENTER, label_font(font.size), theme->on_accent,
             format(scene, "%zu", index + 1));
    put_prose(scene, rest, font, theme->text, choice->text);
}

static void take_choices(const Slide *slide, Scene *scene, Rect *rest, float size) {
    Rect places[MOST_CHOICES];
    cut_top(rest, place_choices(slide, scene, *rest, size, places));
    for (size_t i = 0; i < slide->choice_count; i++)
        draw_choice(slide, scene, places[i], i, choice_font(size));
}

/* ---- The box ---- */

bool slide_has_words(const Slide *slide) {
    return slide->answer || slide->correction || slide->caption || slide->question;
}

static float content_height(const Slide *slide, Scene *scene, float width, float size) {
    Passages passages = passages_of(slide, scene);
    Rect places[MOST_CHOICES];
    float height = place_choices(slide, scene, (Rect){.width = width}, size, places) - TEXT_GAP;
    for (size_t i = 0; i < PASSAGE_COUNT; i++)
        height += passage_height(scene, &passages.each[i], size, width);
    return height;
}

float words_height(const Slide *slide, Scene *scene, float width, float size) {
    return ceilf(content_height(slide, scene, width - 2 * SIDE_PADDING * size, size) + 2 * PADDING) + 1;
}

void words_draw(const Slide *slide, Scene *scene, Rect area, float size) {
    const Theme *theme = scene->theme;
    draw_box(scene->list, area,
             bordered(theme->panel, slide->correction ? theme->error.ink : theme->border, 12));
    size = roundf(size);
    while (size > LEAST_TEXT_SIZE && words_height(slide, scene, area.width, size) > area.height) size -= 1;
    Rect rest = rect_inset(area, SIDE_PADDING * size, PADDING);
    cut_top(&rest, MAX(0, rest.height - content_height(slide, scene, rest.width, size)) / 2);
    draw_begin(scene->list,
               (Group){.key = key_of(slide->caption ? slide->caption : "words", 0), .rect = area});
    Passages passages = passages_of(slide, scene);
    for (size_t i = 0; i < PASSAGE_COUNT; i++) {
        if (i == PASSAGE_COUNT - 1) take_choices(slide, scene, &rest, size);
        take_passage(scene, &rest, &passages.each[i], size);
    }
    draw_end(scene->list);
}

/* ---- The speaker's notes ---- */

#define NOTES_PADDING 18.0F
#define NOTES_TITLE_HEIGHT 34.0F

void notes_draw(const Slide *slide, Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const char *text = slide->notes ? slide->notes : _("This slide has no notes.");
    area = rect_inset(area, NOTES_PADDING, NOTES_PADDING);
    float frame = 2 * NOTES_PADDING + NOTES_TITLE_HEIGHT, width = MIN(area.width, 600);
    Font font = sans(20);
    if (prose_height(scene, font, text, width - 2 * NOTES_PADDING) + frame > area.height) width = area.width;
    while (font.size > LEAST_TEXT_SIZE &&
           prose_height(scene, font, text, width - 2 * NOTES_PADDING) + frame > area.height)
        font.size -= 1;
    Rect sheet = cut_right(&area, width);
    sheet.height = MIN(sheet.height, prose_height(scene, font, text, width - 2 * NOTES_PADDING) + frame);
    begin_sheet(scene, "notes", sheet);
    scene_on_click(scene, sheet, presenting(PRESENT_NOTES));
    Rect rest = rect_inset(sheet, NOTES_PADDING, NOTES_PADDING), title = cut_top(&rest, NOTES_TITLE_HEIGHT);
    put_text(scene, cut_top(&title, 24), ALIGN_LEFT, bold(17), theme->muted, _("Speaker's notes"));
    put_prose(scene, rest, font, theme->text, text);
    draw_end(scene->list);
}
