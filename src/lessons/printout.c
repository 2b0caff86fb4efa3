#include "lessons/printout.h"

#include "lessons/question.h"

#define INDENT "    "

/* A lesson may come from anyone, and must not give the terminal commands. */
static void print_text(FILE *out, const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (*at == '\n')
            fputs("\n" INDENT, out);
        else if (*at == '\t' || !g_unichar_iscntrl(g_utf8_get_char(at)))
            fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), out);
    }
}

static void print_line(FILE *out, const char *label, const char *text) {
    if (!text) return;
    fprintf(out, INDENT "%s%s", label ? label : "", label ? ": " : "");
    print_text(out, text);
    fputc('\n', out);
}

static void print_choices(const Script *script, size_t stop, FILE *out) {
    g_autoptr(GArray) choices = question_choices(script, stop, NULL);
    for (guint i = 0; i < choices->len; i++) {
        const AnswerChoice *choice = &g_array_index(choices, AnswerChoice, i);
        g_autofree char *line =
            g_strdup_printf("  %u. %s %s%s%s", i + 1, choice->id == CHOICE_RIGHT ? "✓" : "✗", choice->text,
                            choice->why ? " - " : "", choice->why ? choice->why : "");
        print_line(out, NULL, line);
    }
}

static void print_stop(const Script *script, size_t index, FILE *out) {
    const Stop *stop = &script->lesson->stops[index];
    g_auto(Words) words = script_words(script, index);
    if (stop->is_text) {
        fprintf(out, "%2zu. ", index + 1);
        print_text(out, words.heading ? words.heading : _("A slide of text"));
        fputc('\n', out);
    } else {
        g_autofree char *program = g_path_get_basename(stop->run->program);
        g_autofree char *step = g_strdup_printf("%" PRIu64, script->results[index].steps[SIDE_OWN]);
        fprintf(out, _("%2zu. %s, step %s\n"), index + 1, program, step);
    }
    print_line(out, NULL, words.text);
    print_line(out, _("Picture"), phrase_text(stop->picture));
    if (stop->asking && stop_is_answered_later(stop->asking)) print_line(out, _("We asked"), words.asked);
    print_line(out, _("Answer"), words.answer);
    print_line(out, _("In this run"), words.correction);
    print_line(out, NULL, words.caption);
    g_autofree char *label = question_label(script->lesson, stop);
    print_line(out, label, words.question);
    print_choices(script, index, out);
    print_line(out, _("Notes"), words.notes);
}

void script_print_slide(const Script *script, size_t slide, FILE *out) {
    if (slide) {
        print_stop(script, slide - 1, out);
        return;
    }
    print_text(out, phrase_text(script->lesson->title));
    fputc('\n', out);
    print_line(out, _("Notes"), phrase_text(script->lesson->notes));
}

void script_print(const Script *script, FILE *out) {
    for (size_t slide = 0; slide <= script->lesson->stop_count; slide++)
        script_print_slide(script, slide, out);
}
