#include "vm/interpreter/mode.h"

#include "vm/loading/class.h"
#include "vm/machine.h"

/* Besides boot, class loading, linkage and the JDK's static initialisers, these build the JDK's caches the
 * first time that a program formats a number or uses reflection. Shown one by one, those would drown
 * the program's objects. */
static const struct {
    const char *class_prefix;
    const char *method; /* NULL for all */
} cache_builders[] = {
    {"jdk/internal/loader/", NULL},
    {"jdk/internal/jimage/", NULL},
    {"jdk/internal/reflect/MethodAccessorGenerator", NULL},
    {"sun/util/locale/provider/LocaleProviderAdapter", NULL},
    {"sun/util/locale/provider/LocaleResources", NULL},
    {"sun/util/locale/provider/LocaleServiceProviderPool", "getPool"},
    {"sun/util/resources/", NULL},
    {"jdk/internal/reflect/MethodHandleAccessorFactory", NULL},
    {"java/lang/Class", "privateGetDeclaredFields"},
    {"java/lang/Class", "privateGetDeclaredMethods"},
    {"java/lang/Class", "privateGetDeclaredConstructors"},
    {"java/lang/Class", "privateGetPublicMethods"},
    {"java/lang/Class", "getEnumConstantsShared"},
    {"java/lang/invoke/InvokerBytecodeGenerator", NULL},
    {"java/lang/invoke/LambdaFormEditor", NULL},
    {"java/lang/invoke/MethodHandle", "updateForm"},
    {"java/lang/invoke/MethodType", "makeImpl"},
    {"java/nio/charset/Charset", "lookup2"},
    {"java/text/DecimalFormatSymbols", "initialize"},
    {"java/util/Currency", "getInstance"},
    {"java/util/Scanner", "buildFloatAndDecimalPattern"},
    {"java/util/Scanner", "buildIntegerPatternString"},
    {"java/util/Scanner", "linePattern"},
    {"java/util/Scanner", "separatorPattern"},
    {"java/util/Scanner", "useLocale"},
    {"java/util/Scanner$PatternLRUCache", "forName"},
};

static bool is_housekeeping(const Method *method) {
    if (g_str_equal(method->name, "<clinit>")) return true;
    for (size_t i = 0; i < G_N_ELEMENTS(cache_builders); i++) {
        if (!g_str_has_prefix(method->holder->name, cache_builders[i].class_prefix)) continue;
        if (!cache_builders[i].method || g_str_equal(method->name, cache_builders[i].method)) return true;
    }
    return false;
}

void mode_choose(const Vm *vm, Method *method) {
    bool has_bytecode = method->entry == ENTRY_BYTECODE, is_user = method->holder->is_user;
    Mode at_request = has_bytecode && (is_user || (vm->options.into_library && !method->is_hidden))
                          ? MODE_STEPPED
                          : MODE_FOLDED;
    if (!is_user && is_housekeeping(method)) at_request = MODE_HOUSEKEEPING;
    method->modes[MODE_STEPPED] = method->modes[MODE_FOLDED] = (uint8_t)at_request;
    /* The user's code is stepped whoever calls it, as a class loader of the user's is called during loading.
     */
    method->modes[MODE_HOUSEKEEPING] = (uint8_t)(is_user ? at_request : MODE_HOUSEKEEPING);
}
