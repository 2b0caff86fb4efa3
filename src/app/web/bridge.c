/* Joins the page's shell to the worker that it runs in: web/worker/main.js is the other side. */
#include "app/desktop/desktop.h"
#include "app/page/shell.h"

#include <emscripten.h>

/* clang-format off */
EM_JS(void, host_post, (const char *json), { Module.host.post(UTF8ToString(json)); })
EM_JS(void, host_download, (const char *path), { Module.host.download(UTF8ToString(path)); })
EM_JS(float, host_advance, (int face, gunichar character), { return Module.host.advance(face, character); })

EM_JS(void, host_present, (const void *words, size_t count, const char *texts, size_t size, int width, int height,
                           float scale), {
    Module.host.present(HEAPU8.slice(words, words + 4 * count), HEAPU8.slice(texts, texts + size), width, height, scale);
})

/* A Glyph, to be freed with free. */
EM_JS(Glyph *, host_glyph, (int face, float size, gunichar character, float shift), {
    const { left, top, width, height, coverage } = Module.host.glyph(face, size, character, shift);
    const glyph = _malloc(16 + coverage.length);
    HEAP32.set([left, top, width, height], glyph / 4);
    HEAPU8.set(coverage, glyph + 16);
    return glyph;
})
/* clang-format on */

/* ---- The browser's fonts. Glyphs are needed only for the pixels of a still or a film. ---- */

typedef struct {
    Fonts fonts;
    GHashTable *glyphs;
} BrowserFonts;

static float advance(G_GNUC_UNUSED void *context, Face face, gunichar character) {
    enum { COMMON = 0x80 };
    static float common[FACE_COUNT][COMMON];
    if (character >= COMMON) return host_advance(face, character);
    if (!common[face][character]) common[face][character] = host_advance(face, character);
    return common[face][character];
}

static const Glyph *glyph(Fonts *fonts, Font font, gunichar character, int phase) {
    enum { SIZE_STEPS = 16, MOST_GLYPHS = 20000 };
    GHashTable *glyphs = ((BrowserFonts *)fonts)->glyphs;
    int64_t key = (int64_t)lroundf(font.size * SIZE_STEPS) << 32 | character << 8 | font.face << 4 | phase;
    Glyph *found = g_hash_table_lookup(glyphs, &key);
    if (found) return found;
    if (g_hash_table_size(glyphs) >= MOST_GLYPHS) g_hash_table_remove_all(glyphs);
    found = host_glyph(font.face, font.size, character, (float)phase / GLYPH_PHASES);
    g_hash_table_insert(glyphs, g_memdup2(&key, sizeof key), found);
    return found;
}

static void leave_thread(void) {}

static void free_fonts(Fonts *fonts) {
    g_hash_table_unref(((BrowserFonts *)fonts)->glyphs);
    g_free(fonts);
}

Fonts *system_fonts_new(G_GNUC_UNUSED Error *error) {
    BrowserFonts *own = g_new(BrowserFonts, 1);
    *own = (BrowserFonts){{{advance, NULL}, glyph, leave_thread, free_fonts},
                          g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free)};
    return &own->fonts;
}

/* ---- The shell ---- */

static void post(const char *json) {
    host_post(json);
}

static void download(const char *path) {
    host_download(path);
}

static void present(const Commands *commands, int width, int height, float scale) {
    host_present(commands->words->data, commands->words->len, commands->texts->str, commands->texts->len,
                 width, height, scale);
}

EMSCRIPTEN_KEEPALIVE void page_start(void) {
    static const PageHost host = {system_fonts_new, post, present, download};
    shell_start(&host);
}

EMSCRIPTEN_KEEPALIVE void page_receive(const char *json, double now) {
    shell_receive(json, now);
}

EMSCRIPTEN_KEEPALIVE double page_update(double now) {
    return shell_update(now);
}

EMSCRIPTEN_KEEPALIVE bool page_finish_saving(double now) {
    return shell_finish_saving(now);
}
