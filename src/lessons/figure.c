#include "lessons/figure.h"

#include "export/page.h"
#include "lessons/slides.h"
#include "ui/lesson/transcript.h"
#include "viewer/anonymous.h"

#define MOST_PART_HEIGHT 1600.0F
#define AMPLE_WIDTH 900.0F
#define AMPLE_HEIGHT 1200.0F

enum { PART_DRAFTS = 5 };

static Picture *draw(const Figure *figure, Slide slide, bool is_dark) {
    figure->screen->view.is_dark = is_dark;
    slide.is_bare = slide.is_still = true;
    return figure->draw(figure, slide);
}

static void put_svg(const Figure *figure, GString *out, Slide slide, const Picture *light) {
    g_autoptr(Picture) dark = draw(figure, slide, true);
    const Canvas *canvas = figure->screen->canvas;
    svg_append(out, light->list, dark->list, canvas->width, canvas->height, screen_scale(figure->screen),
               figure->sheet);
}

static float hidden_height(const Picture *picture) {
    const Viewport *diagram = &picture->viewport;
    float sum = MAX(0, diagram->height * diagram->camera.scale - diagram->area.height);
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (picture->panes[pane].limit > 0) sum += picture->panes[pane].limit + picture->panes[pane].row;
    return sum;
}

/* It grows from that height until nothing is scrolled out of sight. */
static Picture *draw_part(const Figure *figure, Slide slide, float height) {
    for (int draft = 1;; draft++) {
        screen_resize(figure->screen, (int)slide.part_width, (int)height);
        g_autoptr(Picture) picture = draw(figure, slide, false);
        if (hidden_height(picture) == 0 || height == MOST_PART_HEIGHT || draft == PART_DRAFTS)
            return g_steal_pointer(&picture);
        height = MIN(height + hidden_height(picture), MOST_PART_HEIGHT);
    }
}

static Transcript transcribe(const Figure *figure, Slide slide) {
    slide.part_width = AMPLE_WIDTH;
    g_autoptr(Picture) picture = draw_part(figure, slide, AMPLE_HEIGHT);
    Transcript transcript = transcript_of(picture->list);
    const Model *model = figure->models[slide.side];
    if (model && arrangement_panel(&slide.arrangement, 0)->follows_lines)
        transcript_tell_objects(&transcript, picture->list, model);
    return transcript;
}

static char *part_name(const Stop *stop, const Slide *slide, const Transcript *transcript) {
    const char *title =
        transcript->title ? transcript->title : arrangement_panel(&slide->arrangement, 0)->name;
    if (!stop->run->versus || arrangement_panel(&slide->arrangement, 0)->is_shared) return g_strdup(title);
    g_autofree char *flags = anonymous_command(stop->run->versus);
    g_autofree char *side =
        slide->side == SIDE_OWN ? g_strdup(_("First run")) : g_strdup_printf(_("Second run, with %s"), flags);
    return g_strconcat(title, " · ", side, NULL);
}

static const Group *first_ring(const Picture *picture) {
    for (size_t i = 0; i < STOP_MOST_HIGHLIGHTS; i++)
        if (highlight_ring(picture, i)) return highlight_ring(picture, i);
    return NULL;
}

/* The three things that each panel adds to. */
typedef struct {
    GString *tabs, *pictures, *text;
} Pieces;

static void add_part(const Figure *figure, Slide slide, Pieces pieces) {
    g_auto(Transcript) transcript = transcribe(figure, slide);
    g_autofree char *name = part_name(figure->stop, &slide, &transcript);
    const LonePanel *panel = arrangement_panel(&slide.arrangement, 0);
    float height = panel->height * MAX(1.1F, sqrtf(panel->width / slide.part_width));
    g_autoptr(Picture) picture = draw_part(figure, slide, height);
    const Group *ring = first_ring(picture);
    page_put(pieces.tabs, "<button class=\"%s\">%s</button>", ring ? "ringed" : "", name);
    page_put(pieces.pictures,
             "<div class=\"picture part%s\" role=\"img\" aria-label=\"%s\" data-ring=\"%.0f\">",
             slide.part_width > PHONE_WIDTH ? " wide" : "", name,
             ring ? rect_center(ring->rect).x * screen_scale(figure->screen) : 0);
    put_svg(figure, pieces.pictures, slide, picture);
    page_put(pieces.pictures, "</div>\n");
    page_put(pieces.text, "<h3>%s</h3>\n<ul>\n", name);
    for (char **line = transcript.lines; *line; line++) page_put(pieces.text, "<li>%s</li>\n", *line);
    page_put(pieces.text, "</ul>\n");
}

void figure_put(GString *out, const Figure *figure) {
    g_autoptr(GString) tabs = g_string_new(NULL), pictures = g_string_new(NULL), text = g_string_new(NULL);
    screen_resize(figure->screen, figure->width, figure->height);
    g_autoptr(Picture) whole = draw(figure, (Slide){0}, false);
    page_put(tabs, "<div class=\"tabs\" role=\"group\" aria-label=\"%s\"><button class=\"all\">%s</button>",
             _("Panels"), _("All panels"));
    page_put(pictures, "<div class=\"picture whole\" role=\"img\" aria-label=\"%s\">",
             _("The panels of this stop. Their text follows."));
    put_svg(figure, pictures, (Slide){0}, whole);
    page_put(pictures, "</div>\n");
    page_put(text, "<details class=\"transcript\"><summary>%s</summary>\n<div>\n", _("The picture as text"));
    Slide slide = {0};
    for (size_t part = 0; stop_part(figure->stop, part, &slide); part++)
        add_part(figure, slide, (Pieces){tabs, pictures, text});
    if (figure->has_tabs) g_string_append_printf(out, "%s</div>\n", tabs->str);
    g_string_append_printf(out, "<figure>\n%s</figure>\n%s</div>\n</details>\n", pictures->str, text->str);
}
