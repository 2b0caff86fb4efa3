#include "app/cli/commands.h"
#include "app/cli/dump.h"
#include "export/output_file.h"

#include <locale.h>

enum { STATUS_FAILURE = 1, STATUS_USAGE = 2 };

static int (*const commands[])(const Options *, Error *) = {
    [COMMAND_WINDOW] = command_window,       [COMMAND_RUN] = command_run,
    [COMMAND_TRACE] = command_trace,         [COMMAND_STATE] = command_state,
    [COMMAND_RECORD] = command_record,       [COMMAND_CHECK] = command_check,
    [COMMAND_CLASS] = command_class,         [COMMAND_OUTCOMES] = command_outcomes,
    [COMMAND_LESSON] = command_lesson,       [COMMAND_HELP] = command_help,
    [COMMAND_EXERCISES] = command_exercises, [COMMAND_VERSION] = command_version,
};

int main(int count, char **arguments) {
    process_prepare();
    setlocale(LC_CTYPE, ""); /* for input methods; numbers are read and written the same way everywhere */
    language_set(language_of_environment());
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    int status = 0;
    if (options_parse_command_line(&options, arguments + MIN(count, 1), &error))
        status =
            (is_command_on_dump(&options) ? command_on_dump : commands[options.command])(&options, &error);
    if (!error.message && output_check_stdout(&error)) return status;
    fprintf(stderr, "jvmscope: %s\n", error.message);
    return error.is_usage ? STATUS_USAGE : STATUS_FAILURE;
}
