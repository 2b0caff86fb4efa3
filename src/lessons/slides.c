#include "lessons/slides.h"

#include "lessons/question.h"
#include "model/classes/lookup.h"
#include "model/folding/fold.h"
#include "model/heap/census.h"
#include "model/heap/story.h"
#include "ui/window.h"
#include "viewer/anonymous.h"
#include "viewer/why.h"

#define MOST_SQUEEZE 1.7F /* a wider panel would lose too much, so a phone scrolls it sideways */

/* It gives the array that the slide borrows. The opening may be drawn while the script is being filled in. */
static bool *put_headings(Slide *slide, const Script *script, size_t number) {
    const Lesson *lesson = script->lesson;
    bool *is_corrected = g_new0(bool, lesson->stop_count);
    for (size_t i = 0; number && i < lesson->stop_count; i++)
        is_corrected[i] = script->results[i].discrepancies->len;
    slide->is_corrected = is_corrected;
    slide->chapter = phrase_text(lesson->chapter);
    slide->title = phrase_text(lesson->title);
    slide->has_any_notes = lesson_has_notes(lesson);
    slide->number = number;
    slide->stop_count = lesson->stop_count;
    return is_corrected;
}

void stop_set_view(const Stop *stop, const Model *model, View *view) {
    Variable variable;
    const ModelClass *class = stop->class ? model_find_class(model, stop->class->valuestring) : NULL;
    bool has_object = stop->object && model_find_variable(model, stop->object->valuestring, &variable);
    view->kind = stop->view;
    view->follows_specification = stop->follows_specification;
    view->questions.census_kind = CENSUS_BY_SITE;
    view->opened_class = class ? class->id : 0;
    view->selected = has_object ? value_object(variable.value) : 0;
}

static void cut_story(Story *story, uint64_t step) {
    guint count = story->chapters->len;
    while (count && !story_chapter(story, count - 1)->precedes_run &&
           story_chapter(story, count - 1)->step >= step)
        count--;
    g_array_set_size(story->chapters, count);
}

static bool follows_lines(const Arrangement *arrangement) {
    for (size_t i = 0; arrangement_panel(arrangement, i); i++)
        if (arrangement_panel(arrangement, i)->follows_lines) return true;
    return false;
}

static Picture *picture_of_side(const Screen *screen, const Stop *stop, Beat beat, Session *session,
                                const Slide *slide) {
    Screen showing = *screen;
    showing.view.slide = slide;
    showing.view.questions = (Questions){0};
    stop_set_view(stop, session_model(session), &showing.view);
    g_auto(Error) ignored = {0};
    bool needs_story = !beat.ahead && arrangement_has(&slide->arrangement, lone_panel_named("life"));
    if (follows_lines(&stop->arrangement)) showing.view.kind = VIEW_OBJECTS;
    bool needs_past = showing.view.kind == VIEW_OBJECTS || model_needs_call_log(session_model(session));
    if ((needs_story || needs_past) && !why_finish(session, &showing.view, &ignored))
        showing.view.selected = 0;
    if (slide->is_question_open && showing.view.questions.story)
        cut_story(showing.view.questions.story, session_model(session)->step);
    Picture *picture = screen_picture(&showing, session);
    questions_clear(&showing.view.questions);
    return picture;
}

bool stop_part(const Stop *stop, size_t index, Slide *slide) {
    size_t count = 0;
    while (arrangement_panel(&stop->arrangement, count)) count++;
    Arrangement unshared = stop->arrangement;
    arrangement_take_shared(&unshared);
    bool is_second = index >= count;
    const LonePanel *panel = is_second ? arrangement_panel(&unshared, index - count)
                                       : arrangement_panel(&stop->arrangement, index);
    if (!panel || (is_second && !stop->run->versus)) return false;
    bool is_wide = panel->width > MOST_SQUEEZE * PHONE_WIDTH && !panel->follows_lines &&
                   !panel->is_shared; /* these fit themselves */
    slide->part_width = is_wide ? panel->width : PHONE_WIDTH;
    slide->side = is_second ? SIDE_VERSUS : SIDE_OWN;
    slide->arrangement = (Arrangement){.panels = {{panel}}};
    return true;
}

static Picture *picture_without_run(const Screen *screen, const Slide *slide) {
    g_autoptr(Model) nothing = model_new();
    View view = screen->view;
    view.slide = slide;
    return picture_new(&(Subject){.model = nothing}, &view, screen_theme(screen), &screen->fonts->ruler,
                       screen_bounds(screen));
}

/* ---- A stop's words ---- */

/* What a slide borrows for them. */
typedef struct {
    Words words;
    char *label;
    GArray *choices, *earlier_choices;
} Wording;

static void wording_clear(Wording *wording) {
    words_clear(&wording->words);
    g_free(wording->label);
    g_clear_pointer(&wording->choices, g_array_unref);
    g_clear_pointer(&wording->earlier_choices, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wording, wording_clear)

static const AnswerChoice *choice_of(const GArray *choices, const Vote *votes, size_t stop) {
    for (guint i = 0; votes && i < choices->len; i++)
        if (g_array_index(choices, AnswerChoice, i).id == votes[stop].choice)
            return &g_array_index(choices, AnswerChoice, i);
    return NULL;
}

static void put_question(Slide *slide, const Script *script, size_t index, Wording *wording) {
    const Stop *stop = &script->lesson->stops[index];
    slide->question = wording->words.question;
    slide->question_label = wording->label = question_label(script->lesson, stop);
    wording->choices = question_choices(script, index, NULL);
    slide->choices = (const AnswerChoice *)(void *)wording->choices->data;
    slide->choice_count = wording->choices->len;
    slide->picked = choice_of(wording->choices, slide->votes, index);
    slide->withholds_verdict =
        slide->picked && stop_is_answered_later(stop) && !slide->votes[index].is_answer_seen;
}

static void put_statements(Slide *slide, const Script *script, size_t index, Wording *wording) {
    const Stop *stop = &script->lesson->stops[index], *asking = stop->asking;
    slide->answer = wording->words.answer;
    slide->caption = wording->words.caption;
    slide->correction = wording->words.correction;
    if (!slide->answer) return;
    if (stop->is_text || stop_is_answered_later(asking)) slide->asked = wording->words.asked;
    if (!stop_is_answered_later(asking)) return;
    size_t earlier = stop_index(script->lesson, asking);
    wording->earlier_choices = question_choices(script, earlier, NULL);
    slide->given = choice_of(wording->earlier_choices, slide->votes, earlier);
}

/* On the way to an answer, it is the question that is on show. */
static Wording put_words(Slide *slide, const Script *script, Beat beat) {
    const Stop *stop = &script->lesson->stops[beat.slide - 1];
    const Stop *speaking = beat.ahead && stop->asking ? stop->asking : stop;
    size_t index = stop_index(script->lesson, speaking);
    Wording wording = {.words = script_words(script, index)};
    if (speaking == stop || !stop_is_answered_later(speaking)) put_statements(slide, script, index, &wording);
    if (!beat.ahead || speaking != stop) put_question(slide, script, index, &wording);
    slide->notes = beat.ahead ? NULL : wording.words.notes;
    return wording;
}

/* ---- Whole slides ---- */

static Picture *picture_of_text(const Screen *screen, const Stop *stop, const Words *words, Slide slide) {
    slide.kind = SLIDE_TEXT;
    slide.heading = words->heading;
    slide.text = words->text;
    slide.alt = phrase_text(stop->alt);
    slide.image = stop_image(stop);
    return picture_without_run(screen, &slide);
}

/* The highlights wait for the arrival. */
Picture *picture_of_stop(Screen *screen, const Script *script, Beat beat, Session *const sessions[SIDE_COUNT],
                         Slide slide) {
    size_t index = beat.slide - 1;
    const Stop *stop = &script->lesson->stops[index];
    g_autofree bool *is_corrected = put_headings(&slide, script, beat.slide);
    g_auto(Wording) wording = put_words(&slide, script, beat);
    if (stop->is_text) return picture_of_text(screen, stop, &wording.words, slide);

    slide.kind = SLIDE_STOP;
    if (!arrangement_panel(&slide.arrangement, 0)) slide.arrangement = stop->arrangement;
    slide.hides_comments = script->lesson->hides_comments;
    slide.highlights = stop->highlights;
    slide.highlight_count = beat.ahead || script->results[index].is_missed ? 0 : stop->highlight_count;
    g_autofree char *flags = stop->run->versus ? anonymous_command(stop->run->versus) : NULL;
    slide.versus_flags = flags;
    slide.versus_model = flags ? session_model(sessions[SIDE_VERSUS]) : NULL;

    Models models = {session_model(sessions[SIDE_OWN]), slide.versus_model};
    g_auto(OpenQuestions) open = open_questions_at(script, beat.ahead ? index - 1 : index, models);
    slide.is_question_open = open.is_any_open;
    slide.hides_garbage = open.hides_garbage;
    slide.concealments = open.concealments;
    slide.concealment_count = open.concealment_count;
    if (slide.part_width > 0) return picture_of_side(screen, stop, beat, sessions[slide.side], &slide);

    Slide second = slide;
    second.side = SIDE_VERSUS;
    g_autoptr(Picture) versus =
        stop->run->versus ? picture_of_side(screen, stop, beat, sessions[SIDE_VERSUS], &second) : NULL;
    slide.versus_picture = versus;
    return picture_of_side(screen, stop, beat, sessions[SIDE_OWN], &slide);
}

Picture *picture_of_page(Screen *screen, const Script *script, size_t number, Slide slide) {
    const Lesson *lesson = script->lesson;
    g_autofree bool *is_corrected = put_headings(&slide, script, number);
    g_autofree char *correction = number ? script_closing_correction(script) : NULL;
    slide.correction = correction;
    if (slide.kind != SLIDE_ASIDE) slide.kind = number ? SLIDE_CLOSING : SLIDE_OPENING;
    slide.caption = phrase_text(number ? lesson->recap : lesson->summary);
    slide.notes = number ? NULL : phrase_text(lesson->notes);
    return picture_without_run(screen, &slide);
}
