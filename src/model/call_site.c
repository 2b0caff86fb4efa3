#include "model/call_site.h"

static const BootstrapMethod *bootstrap_of(const ClassFile *file, uint16_t index) {
    return &file->bootstraps[file->constants[index].first];
}

MemberRef call_site_bootstrap(const ClassFile *file, uint16_t index) {
    return classfile_member_ref(file, file->constants[bootstrap_of(file, index)->handle].second);
}

CallSiteKind call_site_kind(const ClassFile *file, uint16_t index) {
    const char *factory = call_site_bootstrap(file, index).class_name;
    if (g_str_equal(factory, "java/lang/invoke/StringConcatFactory")) return CALL_SITE_CONCATENATION;
    if (g_str_equal(factory, "java/lang/invoke/LambdaMetafactory")) return CALL_SITE_LAMBDA;
    if (g_str_equal(factory, "java/lang/runtime/ObjectMethods")) return CALL_SITE_RECORD_METHOD;
    if (g_str_equal(factory, "java/lang/runtime/SwitchBootstraps")) return CALL_SITE_PATTERN_SWITCH;
    return CALL_SITE_OTHER;
}

uint16_t call_site_argument(const ClassFile *file, uint16_t index, uint16_t position) {
    const BootstrapMethod *bootstrap = bootstrap_of(file, index);
    return position < bootstrap->argument_count ? bootstrap->arguments[position] : 0;
}
