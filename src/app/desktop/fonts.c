/* Fonts from the system. Fontconfig lists the candidates for each face, best first, and each character comes
 * from the first one that has it. SDL_ttf draws a glyph once, and it is kept as a mask. */
#include "app/desktop/desktop.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

enum {
    MEASURING_SIZE = 1000, /* so large that rounding to whole pixels does not matter */
    SIZE_STEPS = 8,        /* glyphs are drawn at sizes that are whole eighths of a pixel */
    POINTS_PER_INCH = 72,
    MAX_CACHED_GLYPHS = 30000,
    ASCII_COUNT = 128,
};

/* The language picks the Chinese forms of the characters that Japanese has too. */
#define SANS "Inter,sans\\-serif:lang=zh-cn:scalable=true:color=false"
#define MONO "JetBrains Mono,DejaVu Sans Mono,Menlo,monospace:lang=zh-cn:scalable=true:color=false"

static const char *const face_patterns[FACE_COUNT] = {
    [FACE_SANS] = SANS ":regular", [FACE_SANS_MEDIUM] = SANS ":medium", [FACE_SANS_BOLD] = SANS ":semibold",
    [FACE_MONO] = MONO ":regular", [FACE_MONO_BOLD] = MONO ":bold",
};

typedef struct {
    TTF_Font *font;
    double bitmap_size; /* in pixels, if the font has pictures of one size, as emoji do; otherwise 0 */
    float advance;
} Character;

typedef struct {
    FcFontSet *candidates;
    TTF_Font **opened; /* for each candidate, once it is needed */
    Character ascii[ASCII_COUNT];
    GHashTable *others; /* code point -> Character */
} Typeface;

typedef struct {
    Fonts table;
    FcConfig *config;
    Typeface faces[FACE_COUNT];
    GHashTable *glyphs;
} SystemFonts;

/* Each thread may have Fonts of its own, but SDL_ttf opens them all through one FreeType library. */
G_LOCK_DEFINE_STATIC(freetype);

static TTF_Font *open_candidate(Typeface *face, int index) {
    FcChar8 *path = NULL;
    int number = 0;
    if (face->opened[index]) return face->opened[index];
    if (FcPatternGetString(face->candidates->fonts[index], FC_FILE, 0, &path) != FcResultMatch) return NULL;
    FcPatternGetInteger(face->candidates->fonts[index], FC_INDEX, 0, &number);
    G_LOCK(freetype);
    face->opened[index] = TTF_OpenFontIndex((const char *)path, MEASURING_SIZE, number);
    G_UNLOCK(freetype);
    if (face->opened[index]) TTF_SetFontHinting(face->opened[index], TTF_HINTING_LIGHT);
    return face->opened[index];
}

static int candidate_with(Typeface *face, gunichar character) {
    for (int i = 0; i < face->candidates->nfont; i++) {
        FcCharSet *characters = NULL;
        FcPatternGetCharSet(face->candidates->fonts[i], FC_CHARSET, 0, &characters);
        if (FcCharSetHasChar(characters, character) && open_candidate(face, i)) return i;
    }
    return 0;
}

static Character *entry_for(Typeface *face, gunichar code) {
    if (code < ASCII_COUNT) return &face->ascii[code];
    void *key = GUINT_TO_POINTER(code);
    if (!g_hash_table_contains(face->others, key))
        g_hash_table_insert(face->others, key, g_new0(Character, 1));
    return g_hash_table_lookup(face->others, key);
}

static const Character *look_up(Typeface *face, gunichar code) {
    Character *character = entry_for(face, code);
    if (!character->font) {
        int advance = 0, index = candidate_with(face, code);
        character->font = face->opened[index];
        FcPatternGetDouble(face->candidates->fonts[index], FC_PIXEL_SIZE, 0, &character->bitmap_size);
        TTF_SetFontSizeDPI(character->font, MEASURING_SIZE, POINTS_PER_INCH, POINTS_PER_INCH);
        TTF_GlyphMetrics32(character->font, code, NULL, NULL, NULL, NULL, &advance);
        character->advance = (float)(advance / (character->bitmap_size ?: MEASURING_SIZE));
    }
    return character;
}

static float advance_of(void *context, Face face, gunichar character) {
    SystemFonts *fonts = context;
    return look_up(&fonts->faces[face], character)->advance;
}

static bool find_typeface(FcConfig *config, const char *description, Typeface *face) {
    FcResult result = FcResultNoMatch;
    FcPattern *pattern = FcNameParse((const FcChar8 *)description);
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    face->candidates = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    if (!face->candidates) return false;
    face->opened = g_new0(TTF_Font *, (size_t)face->candidates->nfont);
    face->others = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return face->candidates->nfont > 0 && open_candidate(face, 0);
}

static void free_fonts(Fonts *table) {
    SystemFonts *fonts = (SystemFonts *)table;
    for (Typeface *face = fonts->faces; face < fonts->faces + FACE_COUNT && face->candidates; face++) {
        G_LOCK(freetype);
        for (int i = 0; i < face->candidates->nfont; i++)
            if (face->opened[i]) TTF_CloseFont(face->opened[i]);
        G_UNLOCK(freetype);
        FcFontSetDestroy(face->candidates);
        g_hash_table_unref(face->others);
        g_free(face->opened);
    }
    if (fonts->config) FcConfigDestroy(fonts->config);
    g_hash_table_unref(fonts->glyphs);
    g_free(fonts);
    TTF_Quit();
}

/* `wide` is stretched GLYPH_PHASES times, with the pen at `pen_x`. Squeezing it back, from a different start
 * for each phase, gives even spacing, and the hinting still keeps horizontal strokes sharp. */
static Glyph *squeeze(const SDL_Surface *wide, int pen_x, int baseline, int phase) {
    int left = -(pen_x + GLYPH_PHASES - 1) / GLYPH_PHASES, width = wide->w / GLYPH_PHASES + 3;
    Glyph *glyph = g_malloc(sizeof *glyph + (size_t)width * (size_t)wide->h);
    *glyph = (Glyph){left, -baseline, width, wide->h};
    for (int y = 0; y < wide->h; y++) {
        const uint8_t *row = (const uint8_t *)wide->pixels + (ptrdiff_t)y * wide->pitch;
        for (int x = 0; x < width; x++) {
            int first = (left + x) * GLYPH_PHASES + pen_x - phase, sum = 0;
            for (int i = MAX(first, 0); i < MIN(first + GLYPH_PHASES, wide->w); i++) sum += row[i];
            glyph->coverage[y * width + x] = (uint8_t)(sum / GLYPH_PHASES);
        }
    }
    return glyph;
}

/* Each pixel is the mean of a square of `large`. */
static Glyph *shrink(const SDL_Surface *large, int pen_x, int baseline, double factor) {
    int width = (int)(large->w / factor), height = (int)(large->h / factor), side = MAX((int)factor, 1);
    Glyph *glyph = g_malloc(sizeof *glyph + (size_t)width * (size_t)height);
    *glyph = (Glyph){(int)(-pen_x / factor), (int)(-baseline / factor), width, height};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const uint8_t *corner =
                (const uint8_t *)large->pixels + (ptrdiff_t)(y * factor) * large->pitch + (int)(x * factor);
            int sum = 0;
            for (int i = 0; i < side * side; i++) sum += corner[i / side * large->pitch + i % side];
            glyph->coverage[y * width + x] = (uint8_t)(sum / (side * side));
        }
    }
    return glyph;
}

static Glyph *render(const Character *character, gunichar code, unsigned size_steps, int phase) {
    TTF_Font *font = character->font;
    int left = 0, top = 0;
    TTF_SetFontSizeDPI(font, POINTS_PER_INCH / SIZE_STEPS, size_steps * GLYPH_PHASES, size_steps);
    TTF_GlyphMetrics32(font, code, &left, NULL, NULL, &top, NULL);
    /* In a shaded surface, each pixel's palette index is its coverage. */
    SDL_Surface *drawn =
        TTF_RenderGlyph32_Shaded(font, code, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (!drawn) return g_new0(Glyph, 1);
    int pen_x = MAX(0, -left), baseline = MAX(top, TTF_FontAscent(font));
    Glyph *glyph = character->bitmap_size
                       ? shrink(drawn, pen_x, baseline, character->bitmap_size * SIZE_STEPS / size_steps)
                       : squeeze(drawn, pen_x, baseline, phase);
    SDL_FreeSurface(drawn);
    return glyph;
}

static const Glyph *find_glyph(Fonts *table, Font font, gunichar character, int phase) {
    SystemFonts *fonts = (SystemFonts *)table;
    /* FreeType refuses what would be rounded to no pixel at all. */
    unsigned size_steps = (unsigned)MAX(SIZE_STEPS / 2, lroundf(font.size * SIZE_STEPS));
    uint64_t key =
        (((uint64_t)size_steps * FACE_COUNT + font.face) * GLYPH_PHASES + (uint64_t)phase) << 21 | character;
    Glyph *glyph = g_hash_table_lookup(fonts->glyphs, &key);
    if (glyph) return glyph;
    if (g_hash_table_size(fonts->glyphs) >= MAX_CACHED_GLYPHS) g_hash_table_remove_all(fonts->glyphs);
    glyph = render(look_up(&fonts->faces[font.face], character), character, size_steps, phase);
    g_hash_table_insert(fonts->glyphs, g_memdup2(&key, sizeof key), glyph);
    return glyph;
}

/* A thread has to clean up because SDL keeps a message for it, as on a glyph of no width. */
Fonts *system_fonts_new(Error *error) {
    if (TTF_Init() != 0) {
        error_set(error, _("SDL_ttf cannot start: %s"), TTF_GetError());
        return NULL;
    }
    SystemFonts *fonts = g_new0(SystemFonts, 1);
    fonts->table = (Fonts){{advance_of, fonts}, find_glyph, SDL_TLSCleanup, free_fonts};
    fonts->config = FcInitLoadConfigAndFonts();
    fonts->glyphs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    for (Face face = 0; face < FACE_COUNT; face++) {
        if (find_typeface(fonts->config, face_patterns[face], &fonts->faces[face])) continue;
        error_set(error, _("No usable font was found. Install the fonts Inter and JetBrains Mono."));
        free_fonts(&fonts->table);
        return NULL;
    }
    return &fonts->table;
}
