/* A heap dump, and all that a user can ask of one that opens. */
#include "fuzz/fuzz.h"
#include "model/json/dump.h"
#include "ui/dump/dump_page.h"

enum { MOST_PICTURES = 12 };

static float advance(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Face face, G_GNUC_UNUSED gunichar character) {
    return 0.6F;
}

/* The number says which of the diagram's switches are on. */
static void draw(const Browsing *browsing, uint32_t number) {
    static const Theme theme;
    const Ruler ruler = {advance, NULL};
    const Rect window = {0, 0, 1024, 768};
    View view;
    view_init(&view);
    view.diagram = (DiagramState){.shows_insides = number & 1, .shows_sharing = number & 2};
    Scene scene = page_begin(&view, &theme, &ruler, window);
    dump_page_draw(&scene, window, browsing, false, DUMP_ALL_PANELS);
    picture_free(page_end(&scene));
    view_clear(&view);
}

static void look_at(Browsing *browsing, DumpIndex object) {
    const Dump *dump = browsing->dump;
    browsing_select(browsing, object);
    g_autofree char *sentence = browsing_sentence(browsing), *text = dump_text(dump, object);
    fuzz_check_text(sentence);
    g_assert(!text || g_utf8_validate(text, -1, NULL));
    g_assert((dump->dominator[object] == DUMP_NONE) == (browsing->path->len == 0));
    g_assert(!browsing->path->len ||
             dump_retained(dump, dump->dominator[object]) >= dump_retained(dump, object));
}

void fuzz_heap_dump(Bytes input) {
    g_auto(Error) error = {0};
    g_autoptr(Browsing) browsing = browsing_open(fuzz_file(input), &(DumpProgress){0}, &error);
    if (!browsing) {
        fuzz_check_text(error.message);
        return;
    }
    for (DumpIndex object = 1; object < browsing->dump->objects->len; object++) look_at(browsing, object);
    for (guint i = 0; i < browsing->histogram->len; i++) {
        browsing_choose_class(browsing, browsing->histogram->pdata[i]);
        browsing_toggle(browsing, 0);
        if (i < MOST_PICTURES) draw(browsing, (uint32_t)input.size + i);
    }
    g_autofree char *json = NULL;
    size_t size;
    FILE *file = open_memstream(&json, &size);
    json_write_dump(file, browsing);
    fclose(file);
    g_assert(g_utf8_validate(json, -1, NULL));
}
