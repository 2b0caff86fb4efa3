#include "replay/program/jdk.h"

#include "platform/files.h"
#include "vm/vm.h"

#include <glib/gi18n.h>
#include <stdlib.h>

static char *home_on_path(void) {
    g_autofree char *java = g_find_program_in_path("java");
    g_autofree char *real = java ? host_real_path(java) : NULL;
    return real ? g_canonicalize_filename("../..", real) : NULL;
}

/* The value of JAVA_VERSION in the JDK's `release` file, or NULL. */
static char *read_version(const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    g_autofree char *path = g_build_filename(home, "release", NULL), *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    return found ? g_strndup(found + strlen(key), strcspn(found + strlen(key), "\"\n")) : NULL;
}

bool jdk_find(const char *given, Jdk *jdk, Error *error) {
    const char *variable = g_getenv("JAVA_HOME");
    const char *named = given ? given : variable && *variable ? variable : NULL;
    const char *origin = given ? "--jdk" : named ? "JAVA_HOME" : "PATH";
    jdk->home = named ? g_canonicalize_filename(named, NULL) : home_on_path();
    if (!jdk->home) {
        return error_set(error, _("No JDK was found. Install JDK 17, 21 or 25 (on Debian, "
                                  "default-jdk-headless), or name its folder with --jdk."));
    }
    jdk->version = read_version(jdk->home);
    if (!jdk->version) {
        return error_set(error,
                         _("%s (from %s) is not a JDK: it has no 'release' file. Name the folder of JDK 17, "
                           "21 or 25 with --jdk."),
                         jdk->home, origin);
    }
    return vm_supports_jdk(jdk_feature(jdk)) ||
           error_set(error,
                     _("%s (from %s) is JDK %s, but jvmscope needs JDK 17, 21 or 25. Install one, and name "
                       "its folder with --jdk or JAVA_HOME."),
                     jdk->home, origin, jdk->version);
}

int jdk_feature(const Jdk *jdk) {
    return (int)g_ascii_strtoll(jdk->version, NULL, 10);
}

void jdk_clear(Jdk *jdk) {
    g_free(jdk->home);
    g_free(jdk->version);
}

char **jdk_plain_environment(void) {
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS",
                                        "JDK_JAVAC_OPTIONS"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) environment = g_environ_unsetenv(environment, names[i]);
    return environment;
}
