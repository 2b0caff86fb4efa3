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
    if (slide->question && showing.view.questions.story)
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

/* On the way to an answer the question stays, and the highlights wait for the arrival. */
Picture *picture_of_stop(Screen *screen, const Script *script, Beat beat, Session *const sessions[SIDE_COUNT],
                         Slide slide) {
    size_t index = beat.slide - 1;
    const Stop *stop = &script->lesson->stops[index];
    bool is_still_open = beat.ahead && lesson_answer_at(script->lesson, index);
    g_auto(Words) words = script_words(script, is_still_open ? index - 1 : index);
    g_autofree bool *is_corrected = put_headings(&slide, script, beat.slide);
    slide.kind = SLIDE_STOP;
    slide.answer = words.answer;
    slide.caption = words.caption;
    slide.correction = words.correction;
    slide.question = beat.ahead && !is_still_open ? NULL : words.question;
    if (!arrangement_panel(&slide.arrangement, 0)) slide.arrangement = stop->arrangement;
    slide.hides_comments = script->lesson->hides_comments;
    slide.highlights = stop->highlights;
    slide.highlight_count = beat.ahead || script->results[index].is_missed ? 0 : stop->highlight_count;
    g_autofree char *flags = stop->run->versus ? anonymous_command(stop->run->versus) : NULL;
    slide.versus_flags = flags;
    slide.versus_model = flags ? session_model(sessions[SIDE_VERSUS]) : NULL;

    g_auto(Giveaway) giveaway = {0};
    if (slide.question) {
        size_t asking = is_still_open ? index - 1 : index;
        Models models = {session_model(sessions[SIDE_OWN]), slide.versus_model};
        question_find_giveaway(script, asking, models, &giveaway);
        slide.concealment = giveaway.concealment;
        slide.hides_garbage = question_is_about_garbage(&script->lesson->stops[asking]);
    }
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

    g_autoptr(Model) nothing = model_new();
    View view = screen->view;
    view.slide = &slide;
    return picture_new(&(Subject){.model = nothing}, &view, screen_theme(screen), &screen->fonts->ruler,
                       screen_bounds(screen));
}
