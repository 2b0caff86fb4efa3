/* Options, with each line of the input as one word, and points. Nothing is run or written. */
#include "app/cli/options.h"
#include "fuzz/fuzz.h"
#include "replay/program/java_command.h"

void fuzz_options(Bytes input) {
    g_autofree char *text = g_strndup((const char *)input.data, input.size);
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    if (!options_parse(&options, words, &error)) {
        g_assert(error.message);
    } else if (options.run.program) {
        g_autofree char *command =
            java_command_line(&options.run, NULL); /* which works out the heap's sizes */
        fuzz_check_text(command);
    }
}

void fuzz_point(Bytes input) {
    g_autofree char *text = g_strndup((const char *)input.data, input.size);
    g_auto(Point) point = {0};
    g_auto(Error) error = {0};
    if (point_parse(text, &point, &error))
        g_assert(point.kind != POINT_NONE && point.occurrence > 0);
    else
        g_assert(error.message);
}
