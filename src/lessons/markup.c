#include "lessons/markup.h"

#include "base/data_path.h"
#include "replay/program/files.h"

static void put_marked(GString *out, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) page_put(out, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
}

void markup_put_element(GString *out, const char *tag, const char *class, const char *label,
                        const char *text) {
    if (!text) return;
    page_put(out, "<%s class=\"%s\">", tag, class);
    if (label) page_put(out, "<b>%s</b> ", label);
    put_marked(out, text);
    page_put(out, "</%s>\n", tag);
}

bool markup_put_asset(GString *out, const char *relative_path, Error *error) {
    g_autofree char *path = data_path(relative_path);
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (bytes) g_string_append(out, g_bytes_get_data(bytes, NULL));
    return bytes;
}

static void put_color(GString *out, Color color) {
    g_string_append_printf(out, "#%02x%02x%02x", color.red, color.green, color.blue);
}

/* With no `dark`, the colours are those of one theme. */
static void put_colors(GString *out, const Theme *light, const Theme *dark) {
    static const struct {
        const char *name;
        size_t offset;
    } colors[] = {{"background", offsetof(Theme, background)}, {"panel", offsetof(Theme, panel)},
                  {"border", offsetof(Theme, border)},         {"text", offsetof(Theme, text)},
                  {"muted", offsetof(Theme, muted)},           {"accent", offsetof(Theme, accent.ink)},
                  {"on-accent", offsetof(Theme, on_accent)},   {"touch", offsetof(Theme, touch.ink)},
                  {"error", offsetof(Theme, error.ink)},       {"right", offsetof(Theme, eden.ink)},
                  {"marker", offsetof(Theme, marker)}};
    g_string_append(out, ".handout,.lesson{");
    for (size_t i = 0; i < G_N_ELEMENTS(colors); i++) {
        g_string_append_printf(out, dark ? "--%s:light-dark(" : "--%s:", colors[i].name);
        put_color(out, G_STRUCT_MEMBER(Color, light, colors[i].offset));
        if (dark) put_color(g_string_append_c(out, ','), G_STRUCT_MEMBER(Color, dark, colors[i].offset));
        g_string_append(out, dark ? ");" : ";");
    }
    g_string_append(out, "}\n");
}

bool markup_prepend_head(GString *out, const char *title, const Screen *screen, const SvgSheet *sheet,
                         const char *style_path, Error *error) {
    g_autoptr(GString) head = g_string_new(NULL);
    page_put_start(head, title, &screen->options);
    g_string_append(head, "<style>\n");
    put_colors(head, &screen->light, NULL);
    g_string_append(head, "@supports (color:light-dark(red,red)){");
    put_colors(head, &screen->light, &screen->dark);
    g_string_append(head, "}\n");
    if (!markup_put_asset(head, "assets/page/common.css", error) ||
        !markup_put_asset(head, style_path, error))
        return false;
    g_string_append_printf(head, "%s</style>\n", sheet->rules->str);
    g_string_prepend(out, head->str);
    return true;
}

bool markup_save(const GString *page, OutputFile *file, Error *error) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(page->str, page->len);
    return output_file_write(file, bytes, error) && output_file_finish(file, error);
}
