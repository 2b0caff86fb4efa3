#include "model/state/timeline.h"

void timeline_init(Timeline *timeline) {
    *timeline = (Timeline){.collections = g_array_new(false, false, sizeof(CollectedEvent))};
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++)
        timeline->marks[kind] = g_array_new(false, false, sizeof(Mark));
}

void timeline_clear(Timeline *timeline) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) g_array_unref(timeline->marks[kind]);
    g_array_unref(timeline->collections);
}

static void copy_array(GArray *array, const GArray *original) {
    g_array_append_vals(g_array_set_size(array, 0), original->data, original->len);
}

void timeline_copy(Timeline *timeline, const Timeline *original) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        copy_array(timeline->marks[kind], original->marks[kind]);
        timeline->grain[kind] = original->grain[kind];
    }
    copy_array(timeline->collections, original->collections);
    timeline->collector_steps = original->collector_steps;
    timeline->unpaused_steps = original->unpaused_steps;
    timeline->collection_count = original->collection_count;
}

static void add_or_merge(GArray *marks, Mark mark, uint64_t grain) {
    Mark *last = marks->len ? &g_array_index(marks, Mark, marks->len - 1) : NULL;
    if (last && mark.step - last->step <= grain) {
        last->count += mark.count;
    } else {
        g_array_append_val(marks, mark);
    }
}

static void coarsen(Timeline *timeline, MarkKind kind) {
    g_autoptr(GArray) fine = timeline->marks[kind];
    timeline->marks[kind] = g_array_new(false, false, sizeof(Mark));
    timeline->grain[kind] = 2 * timeline->grain[kind] + 1;
    for (uint32_t i = 0; i < fine->len; i++)
        add_or_merge(timeline->marks[kind], g_array_index(fine, Mark, i), timeline->grain[kind]);
}

void timeline_mark(Timeline *timeline, MarkKind kind, uint64_t step) {
    add_or_merge(timeline->marks[kind], (Mark){step, 1}, timeline->grain[kind]);
    while (timeline->marks[kind]->len > TIMELINE_MARK_LIMIT) coarsen(timeline, kind);
}

void timeline_set_unpaused(Timeline *timeline, uint64_t steps) {
    timeline->collector_steps += steps - timeline->unpaused_steps;
    timeline->unpaused_steps = steps;
}

void timeline_add_collection(Timeline *timeline, const CollectedEvent *collected) {
    if (timeline->collections->len == TIMELINE_COLLECTION_LIMIT)
        g_array_remove_range(timeline->collections, 0, TIMELINE_COLLECTION_LIMIT / 2);
    g_array_append_val(timeline->collections, *collected);
    timeline->collector_steps += collected->next_step - collected->first_step;
    timeline->collection_count = collected->collection.number + 1;
    timeline_mark(timeline, MARK_COLLECTION, collected->first_step);
}

/* ---- The console ---- */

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
