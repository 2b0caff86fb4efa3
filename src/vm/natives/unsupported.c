#include "vm/natives/unsupported.h"

#include "vm/natives/tables.h"

#define LINK_ERROR "java/lang/UnsatisfiedLinkError"
#define NO_NETWORK "jvmscope does not run network code, such as sockets and host name look-ups"
#define NO_WINDOWS "jvmscope does not run AWT, Swing, image or sound code"
#define NO_LIBRARIES "jvmscope cannot load native libraries (JNI)"

/* Most of these are met in a static initialiser. An Error gets out of that with its message, unwrapped. */
static const struct {
    const char *class_prefix, *exception, *message;
} families[] = {
    {"java/lang/StrictMath", LINK_ERROR,
     "jvmscope cannot load the JDK's lib/libjava.so, which computes StrictMath"},
    {"java/lang/ProcessHandleImpl", "java/lang/UnsupportedOperationException",
     "jvmscope does not end processes"},
    {"java/lang/ProcessImpl", "java/io/IOException", "jvmscope does not start child processes"},
    {"com/sun/management/internal/HotSpotDiagnostic", "java/lang/UnsupportedOperationException",
     "jvmscope writes no heap dumps"},
    {"java/net/", LINK_ERROR, NO_NETWORK},
    {"sun/net/", LINK_ERROR, NO_NETWORK},
    {"sun/nio/ch/Net", LINK_ERROR, NO_NETWORK},
    {"sun/nio/ch/EPoll", LINK_ERROR, NO_NETWORK},
    {"sun/nio/ch/UnixDomainSockets", LINK_ERROR, NO_NETWORK},
    {"sun/nio/ch/UnixDispatcher", LINK_ERROR, NO_NETWORK},
    {"sun/nio/ch/IOUtil", LINK_ERROR, "jvmscope does not run the pipes and selectors of java.nio.channels"},
    {"sun/nio/fs/LinuxWatchService", "java/lang/UnsupportedOperationException",
     "jvmscope does not watch folders for changes"},
    {"jdk/internal/vm/ForeignLinker", LINK_ERROR, "jvmscope does not call foreign functions"},
    {"java/awt/", LINK_ERROR, NO_WINDOWS},
    {"sun/awt/", LINK_ERROR, NO_WINDOWS},
};

bool throw_missing_native(Thread *thread, const Method *method) {
    OPEN_SCOPE(thread);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        if (g_str_has_prefix(method->holder->name, families[i].class_prefix))
            return throw_new(thread, families[i].exception, "%s", families[i].message);
    }
    return throw_new(thread, LINK_ERROR, "'%s'",
                     java_signature(thread, method->holder, method->name, method->descriptor));
}

bool throw_missing_library(Thread *thread, const char *path) {
    if (g_regex_match_simple("/lib(awt|fontmanager|javajpeg|jsound|lcms)[^/]*$", path, 0, 0))
        return throw_new(thread, LINK_ERROR, NO_WINDOWS);
    return g_str_has_suffix(path, "/libextnet.so")
               ? throw_new(thread, LINK_ERROR, NO_NETWORK)
               : throw_new(thread, LINK_ERROR, NO_LIBRARIES ", and this program needs %s", path);
}

static bool refuse_window(NativeCall *call) {
    return throw_new(call->thread, LINK_ERROR, NO_WINDOWS);
}

/* Whatever needs a screen asks this first. Color, Rectangle and their like do not, and so they work. */
const Native graphics_environment_natives[] = {
    {"checkHeadless()V", refuse_window},
    {"isHeadless()Z", native_true},
    {0},
};
