#include "replay/program/javac_runner.h"
#include "replay/program/run_options.h"

char *javac_run(const Jdk *jdk, char **arguments, Cancellable cancellable, bool *has_succeeded,
                Error *error) {
    g_autofree char *javac = g_build_filename(jdk->home, "bin", "javac", NULL);
    if (!g_file_test(javac, G_FILE_TEST_IS_EXECUTABLE)) {
        error_set(error,
                  _("%s has no javac, so it cannot compile. Install a whole JDK, or name one with --jdk."),
                  jdk->home);
        return NULL;
    }
    char *quick_start[] = {javac, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", NULL};
    g_auto(GStrv) command = g_strdupv(quick_start);
    option_list_extend(&command, arguments);

    /* The locale decides how javac spells file names and messages. */
    g_auto(GStrv) environment = g_environ_setenv(jdk_plain_environment(), "LC_ALL", "C.UTF-8", true);
    g_autoptr(GError) failure = NULL;
    int status = -1;
    char *output = child_run((const char *const *)command, environment, cancellable, &status, &failure);
    if (!output) {
        error_set(error, _("Cannot run javac: %s. Install the JDK again, or name another with --jdk."),
                  failure->message);
    }
    *has_succeeded = status == 0;
    return output;
}
