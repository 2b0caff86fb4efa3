#include "ui/state/text_box.h"

enum { BYTE_ORDER_MARK = 0xfeff };

void text_box_assign(TextBox *box, const char *text) {
    g_string_assign(box->text, text);
    box->caret = box->anchor = box->text->len;
}

void text_box_move(TextBox *box, size_t caret, bool selects) {
    box->caret = MIN(caret, box->text->len);
    if (!selects) box->anchor = box->caret;
}

void text_box_insert(TextBox *box, const char *text, bool has_lines) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) clean = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == BYTE_ORDER_MARK || (character == '\r' && at[1] == '\n')) continue;
        bool ends_line = has_lines && (character == '\n' || character == '\r');
        g_string_append_unichar(clean, ends_line ? '\n' : g_unichar_iscntrl(character) ? ' ' : character);
    }
    size_t start = text_box_start(box);
    g_string_erase(box->text, (gssize)start, (gssize)(text_box_end(box) - start));
    g_string_insert(box->text, (gssize)start, clean->str);
    text_box_move(box, start + clean->len, false);
}

/* Chinese has no spaces, so each of its characters counts as a word. */
static bool is_within_word(const char *at) {
    gunichar before = g_utf8_get_char(g_utf8_prev_char(at));
    return !g_unichar_iswide(before) &&
           (!g_unichar_isspace(before) || g_unichar_isspace(g_utf8_get_char(at)));
}

static size_t neighbour(const TextBox *box, bool is_forward, bool by_words) {
    const char *start = box->text->str, *end = start + box->text->len, *at = start + box->caret;
    if (at == (is_forward ? end : start)) return box->caret;
    do at = is_forward ? g_utf8_next_char(at) : g_utf8_prev_char(at);
    while (by_words && at > start && at < end && is_within_word(at));
    return (size_t)(at - start);
}

bool text_box_press(TextBox *box, uint32_t key) {
    bool selects = key & KEY_SHIFT, by_words = key & KEY_CONTROL, has_selection = box->caret != box->anchor;
    uint32_t plain = key & ~(uint32_t)(KEY_SHIFT | KEY_CONTROL);
    if (key == (KEY_CONTROL | 'a')) {
        box->anchor = 0;
        box->caret = box->text->len;
    } else if (plain == KEY_HOME || plain == KEY_END) {
        text_box_move(box, plain == KEY_HOME ? 0 : box->text->len, selects);
    } else if ((plain == KEY_LEFT || plain == KEY_RIGHT) && has_selection && !selects) {
        text_box_move(box, plain == KEY_LEFT ? text_box_start(box) : text_box_end(box), false);
    } else if (plain == KEY_LEFT || plain == KEY_RIGHT) {
        text_box_move(box, neighbour(box, plain == KEY_RIGHT, by_words), selects);
    } else if (plain == KEY_BACKSPACE || plain == KEY_DELETE) {
        if (!has_selection) box->caret = neighbour(box, plain == KEY_DELETE, by_words);
        text_box_insert(box, "", false);
    } else {
        return false;
    }
    return true;
}
