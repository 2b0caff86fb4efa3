/* java.lang.StrictMath, which is native on JDK 17 and written in Java from 21. It must give fdlibm's results
 * to the last bit, which the C library does not. So these call the fdlibm in the JDK's own libjava.so, whose
 * JNI functions only pass their numbers on, and need no running HotSpot. */
#include "vm/natives/strict_math.h"

#include "platform/system.h"
#include "vm/natives/tables.h"

/* clang-format off */
#define FUNCTIONS(UNARY, BINARY) \
    UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2) \
    UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(expm1) \
    UNARY(sqrt) BINARY(IEEEremainder)
/* clang-format on */

#define DEFINE_UNARY(name)                                                              \
    static double (*jni_##name)(void *env, void *class, double x);                      \
    static bool call_##name(NativeCall *call) {                                         \
        return return_slot(call, slot_double(jni_##name(NULL, NULL, call->args[0].d))); \
    }
#define DEFINE_BINARY(name)                                                                              \
    static double (*jni_##name)(void *env, void *class, double x, double y);                             \
    static bool call_##name(NativeCall *call) {                                                          \
        return return_slot(call, slot_double(jni_##name(NULL, NULL, call->args[0].d, call->args[2].d))); \
    }
FUNCTIONS(DEFINE_UNARY, DEFINE_BINARY)

#define UNARY_ROW(name) {#name "(D)D", call_##name},
#define BINARY_ROW(name) {#name "(DD)D", call_##name},
const Native strict_math_natives[] = {FUNCTIONS(UNARY_ROW, BINARY_ROW){0}};

#define FIND(name) (*(void **)&jni_##name = library_find(java, "Java_java_lang_StrictMath_" #name)) &&

/* libjava.so is linked to libjvm.so, and does not know where that is. */
static bool find_functions(const char *java_home) {
    g_autofree char *jvm = g_build_filename(java_home, "lib/server/libjvm.so", NULL);
    g_autofree char *java = g_build_filename(java_home, "lib/libjava.so", NULL);
    return library_find(jvm, NULL) && FUNCTIONS(FIND, FIND) true;
}

bool strict_math_open(const char *java_home) {
    static GMutex lock;
    static bool is_open;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!is_open) is_open = find_functions(java_home);
    return is_open;
}
