/* Usage: run_alone [options] PROGRAM
 *
 * `jvmscope run`, for a build that has no window. */
#include "app/cli/commands.h"

#include <stdio.h>

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    int status = options_parse(&options, arguments + 1, &error) ? command_run(&options, &error) : 2;
    if (error.message) fprintf(stderr, "jvmscope: %s\n", error.message);
    return status;
}
