/* The pictures of a packed lesson. Its words and its keys are the document's, which says what to show. */
#include "app/page/content.h"
#include "lessons/slideshow.h"

typedef struct {
    Perspective perspective;
    Screen *screen;
    Slideshow *slideshow;
    double ticket; /* that came with the last "show", and goes back once its picture is there */
    double last_update;
} LessonPictures;

static void resize(Perspective *perspective, int width, int height) {
    LessonPictures *pictures = (LessonPictures *)perspective;
    screen_resize(pictures->screen, width, height);
    slideshow_redraw(pictures->slideshow, false);
}

/* The pointer scrolls, and gets help. */
static Action handle(Perspective *perspective, Input input, double now) {
    LessonPictures *pictures = (LessonPictures *)perspective;
    Screen *screen = pictures->screen;
    input_interpret(input, &screen->view, pictures->slideshow->shown.picture, screen_scale(screen));
    screen_note_input(screen, input.kind, now);
    slideshow_redraw(pictures->slideshow, false);
    return (Action){.kind = ACTION_NONE};
}

static bool update(Perspective *perspective, double now) {
    LessonPictures *pictures = (LessonPictures *)perspective;
    pictures->last_update = now;
    if (screen_pointer_settles(pictures->screen, now)) slideshow_redraw(pictures->slideshow, false);
    return slideshow_update(pictures->slideshow, now);
}

static double next_update(const Perspective *perspective) {
    const LessonPictures *pictures = (const LessonPictures *)perspective;
    return MIN(pictures->screen->help_time,
               slideshow_next_update(pictures->slideshow, pictures->last_update));
}

static Front front(const Perspective *perspective) {
    const LessonPictures *pictures = (const LessonPictures *)perspective;
    return front_of(pictures->screen, pictures->slideshow->shown.picture);
}

static char *title(const Perspective *perspective) {
    return g_strdup(phrase_text(((const LessonPictures *)perspective)->slideshow->lesson->title));
}

static void free_perspective(Perspective *perspective) {
    LessonPictures *pictures = (LessonPictures *)perspective;
    slideshow_free(pictures->slideshow);
    screen_free(pictures->screen);
    g_free(pictures);
}

/* The pack's files are in the current folder. */
static Perspective *open_pack(G_GNUC_UNUSED const cJSON *request, const PictureOptions *picture,
                              Error *error) {
    static const PerspectiveType type = {
        resize, handle, update, next_update, front, title, .free = free_perspective};
    Pack pack = {0};
    Screen *screen = pack_read(PACK_FILE, &pack, error) ? screen_new(picture, error) : NULL;
    if (!screen) {
        pack_clear(&pack);
        return NULL;
    }
    screen->view.transport.speed = 0; /* the script sets the pace */
    LessonPictures *pictures = g_new(LessonPictures, 1);
    *pictures = (LessonPictures){{&type}, screen, .slideshow = slideshow_new_packed(pack, screen)};
    return &pictures->perspective;
}

static void describe(Perspective *perspective, cJSON *state) {
    const LessonPictures *pictures = (LessonPictures *)perspective;
    const Slideshow *slideshow = pictures->slideshow;
    if (!slideshow->is_there) return;
    cJSON *shown = cJSON_AddObjectToObject(state, "shown");
    cJSON_AddNumberToObject(shown, "ticket", pictures->ticket);
    cJSON_AddBoolToObject(shown, "isOnTheWay", slideshow->beat.ahead > 0);
    cJSON_AddBoolToObject(shown, "hasFailed", slideshow->failure.message != NULL);
}

static void receive(Perspective *perspective, const char *type, const cJSON *message,
                    G_GNUC_UNUSED double now) {
    if (!g_str_equal(type, "show")) return;
    LessonPictures *pictures = (LessonPictures *)perspective;
    Slideshow *slideshow = pictures->slideshow;
    size_t slide = (size_t)message_number(message, "slide");
    pictures->ticket = message_number(message, "ticket");
    slideshow->part = (size_t)message_number(message, "part");
    slideshow->skips_motion = !message_flag(message, "moves");
    if (message_flag(message, "plays") && !slideshow->beat.ahead && slideshow->beat.slide + 1 == slide)
        slideshow_advance(slideshow);
    else
        slideshow_go(slideshow, slide);
}

const ContentType lesson_content = {"lesson", open_pack, describe, .receive = receive};
