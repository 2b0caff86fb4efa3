#include "vm/runtime/jdk_versions.h"

#include "vm/vm.h"

enum { CLASS_FILE_VERSION_OFFSET = 44, LATEST = INT32_MAX };

static const JdkVersion versions[] = {
    {
        .version = 17,
        .mark_layout = {.hash_shift = 8},
        .links_with_index = true,
        .protection_domain_field = "protection_domain",
        .direct_buffer_constructor = "(JI)V",
    },
    {
        .version = 21,
        .archived_heap_size = 1073 * KB,
        .mark_layout = {.hash_shift = 8},
        .has_thread_holder = true,
        .names_missing_field = true,
        .protection_domain_field = "protection_domain",
        .direct_buffer_constructor = "(JJ)V",
    },
    {
        .version = 25,
        .archived_heap_size = 1166 * KB,
        .mark_layout = {.hash_shift = 11, .locks_in_place = true},
        .has_thread_holder = true,
        .has_facts_in_mirror = true,
        .has_flexible_main = true,
        .has_tanh_and_cbrt = true,
        .keeps_references_close = true,
        .walks_with_frame_infos = true,
        .names_missing_field = true,
        .protection_domain_field = "protectionDomain",
        .direct_buffer_constructor = "(JJ)V",
    },
};

/* They count towards an object's size, so all are here, even those that this VM has no use for. */
static const AddedField added_fields[] = {
    {"java/lang/Class", "klass", "J", 17, LATEST},
    {"java/lang/Class", "array_klass", "J", 17, LATEST},
    {"java/lang/Class", "oop_size", "I", 17, LATEST},
    {"java/lang/Class", "static_oop_field_count", "I", 17, LATEST},
    {"java/lang/Class", "protection_domain", "Ljava/lang/Object;", 17, 21},
    {"java/lang/Class", "signers", "Ljava/lang/Object;", 17, 21},
    {"java/lang/Class", "source_file", "Ljava/lang/Object;", 17, LATEST},
    {"java/lang/Class", "init_lock", "Ljava/lang/Object;", 25, LATEST},
    {"java/lang/ClassLoader", "loader_data", "J", 17, LATEST},
    {"java/lang/Module", "module_entry", "J", 17, LATEST},
    {"java/lang/StackFrameInfo", "version", "S", 17, LATEST},
    {"java/lang/Thread", "jvmti_thread_state", "J", 21, LATEST},
    {"java/lang/Thread", "jvmti_transition_count", "I", 21, LATEST},
    {"java/lang/Thread", "jfr_epoch", "S", 21, LATEST},
    {"java/lang/Thread", "jvmti_is_in_transition", "Z", 21, LATEST},
    {"java/lang/invoke/MemberName", "vmindex", "J", 17, LATEST},
    {"java/lang/invoke/ResolvedMethodName", "vmtarget", "J", 17, LATEST},
};

const JdkVersion *jdk_version_of(uint16_t class_file_version) {
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        if (jdk_newest_class_file(&versions[i]) == class_file_version) return &versions[i];
    }
    return NULL;
}

bool vm_supports_jdk(int version) {
    return version >= 0 && version <= UINT8_MAX &&
           jdk_version_of((uint16_t)(version + CLASS_FILE_VERSION_OFFSET));
}

uint16_t jdk_newest_class_file(const JdkVersion *jdk) {
    return (uint16_t)(jdk->version + CLASS_FILE_VERSION_OFFSET);
}

const AddedField *jdk_next_added_field(const JdkVersion *jdk, const char *class_name,
                                       const AddedField *previous) {
    for (const AddedField *field = previous ? previous + 1 : added_fields;
         field < added_fields + G_N_ELEMENTS(added_fields); field++) {
        if (jdk->version >= field->since && jdk->version <= field->until &&
            g_str_equal(field->class_name, class_name))
            return field;
    }
    return NULL;
}
