#include "vm/loading/size_limit.h"

#include "vm/interpreter/frame.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

bool size_limit_check_class(Thread *thread, const char *name, size_t size) {
    return size <= LARGEST_CLASS_FILE || throw_new(thread, "java/lang/ClassFormatError",
                                                   "The class file of %s is larger than %zu MB, which is "
                                                   "jvmscope's limit. Compile it again, or split the class.",
                                                   name ? name : "a class", LARGEST_CLASS_FILE / MB);
}

static bool reads_class_file(const Method *method) {
    return g_str_equal(method->name, "defineClass") &&
           g_str_has_prefix(method->descriptor, "(Ljava/lang/String;Ljdk/internal/loader/Resource;)");
}

bool size_limit_check_array(Thread *thread, size_t length) {
    if (length <= LARGEST_CLASS_FILE) return true;
    const Frame *frame = thread->frame;
    while (frame->method && frame->mode == MODE_HOUSEKEEPING && !reads_class_file(frame->method))
        frame = frame->caller;
    if (!frame->method || frame->method->holder->is_user || !reads_class_file(frame->method)) return true;
    OPEN_SCOPE(thread);
    return size_limit_check_class(thread, string_text(thread, frame->locals[1].ref), length);
}
