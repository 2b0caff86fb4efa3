#include "model/console.h"

#define REPLACEMENT_CHARACTER "\uFFFD"

/* Runs are bounded as well as text, since each may be as short as one character. */
enum { RUN_LIMIT = 64 * 1024 };

void console_init(Console *console) {
    *console = (Console){.text = g_string_new(NULL), .runs = g_array_new(false, false, sizeof(ConsoleRun))};
    for (Stream stream = 0; stream <= STREAM_ERR; stream++) console->unfinished[stream] = g_string_new(NULL);
}

void console_clear(Console *console) {
    g_string_free(console->text, true);
    g_array_unref(console->runs);
    for (Stream stream = 0; stream <= STREAM_ERR; stream++) g_string_free(console->unfinished[stream], true);
}

static ConsoleRun *run_at(const Console *console, size_t index) {
    return &g_array_index(console->runs, ConsoleRun, index);
}

size_t console_run_end(const Console *console, size_t index) {
    return index + 1 < console->runs->len ? run_at(console, index + 1)->start : console->text->len;
}

void console_move_characters(GString *bytes, GString *text) {
    const char *next = bytes->str, *end = bytes->str + bytes->len;
    while (next < end) {
        const char *invalid;
        g_utf8_validate_len(next, (size_t)(end - next), &invalid);
        g_string_append_len(text, next, invalid - next);
        next = invalid;
        if (next == end) break;
        bool is_cut_short = g_utf8_get_char_validated(next, end - next) == (gunichar)-2;
        if (is_cut_short && !memchr(next, 0, MIN((size_t)(end - next), 4))) break;
        g_string_append(text, REPLACEMENT_CHARACTER);
        next++;
    }
    g_string_erase(bytes, 0, next - bytes->str);
}

static bool continues_last_run(const Console *console, const OutputEvent *output, size_t start) {
    if (console->runs->len == 0) return false;
    const ConsoleRun *last = run_at(console, console->runs->len - 1);
    return last->stream == output->stream &&
           (last->step == output->step || console->text->str[start - 1] != '\n');
}

static void drop_front(Console *console, size_t size) {
    while ((console->text->str[size] & 0xc0) == 0x80) size++; /* to the start of a character */
    uint32_t gone = 0;
    while (console_run_end(console, gone) <= size) gone++;
    g_array_remove_range(console->runs, 0, gone);
    for (uint32_t i = 0; i < console->runs->len; i++) {
        ConsoleRun *run = run_at(console, i);
        run->start -= MIN(run->start, size);
    }
    g_string_erase(console->text, 0, (gssize)size);
    console->dropped += size;
}

void console_append(Console *console, const OutputEvent *output, Bytes bytes) {
    size_t start = console->text->len;
    GString *unfinished = console->unfinished[output->stream];
    g_string_append_len(unfinished, (const char *)bytes.data, (gssize)bytes.size);
    console_move_characters(unfinished, console->text);
    if (console->text->len == start) return;

    if (!continues_last_run(console, output, start)) {
        ConsoleRun run = {start, output->stream, output->step};
        g_array_append_val(console->runs, run);
    }
    if (console->text->len > CONSOLE_LIMIT) drop_front(console, console->text->len - CONSOLE_LIMIT / 2);
    if (console->runs->len > RUN_LIMIT) drop_front(console, run_at(console, RUN_LIMIT / 2)->start);
}
