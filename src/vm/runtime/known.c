#include "vm/runtime/known.h"

#include "vm/loading/class.h"
#include "vm/machine.h"

static const struct {
    const char *class_name;
    const char *field_name; /* NULL for the class itself */
    size_t place;           /* in Known */
} entries[] = {
    {"java/lang/Object", NULL, offsetof(Known, object)},
    {"java/lang/Class", NULL, offsetof(Known, class_class)},
    {"java/lang/Class", "klass", offsetof(Known, mirror_class)},
    {"java/lang/Class", "oop_size", offsetof(Known, mirror_size)},
    {"java/lang/Class", "static_oop_field_count", offsetof(Known, mirror_static_references)},
    {"java/lang/String", NULL, offsetof(Known, string)},
    {"java/lang/String", "value", offsetof(Known, string_value)},
    {"java/lang/String", "coder", offsetof(Known, string_coder)},
    {"sun/misc/Unsafe", NULL, offsetof(Known, public_unsafe)},
    {"java/lang/Cloneable", NULL, offsetof(Known, cloneable)},
    {"java/io/Serializable", NULL, offsetof(Known, serializable)},
    {"java/lang/Throwable", NULL, offsetof(Known, throwable)},
    {"java/lang/ref/Reference", "referent", offsetof(Known, reference_referent)},
    {"java/lang/ref/SoftReference", NULL, offsetof(Known, soft_reference)},
    {"java/lang/invoke/VarHandle", NULL, offsetof(Known, var_handle)},
    {"java/lang/invoke/MethodHandle", NULL, offsetof(Known, method_handle)},
    {"java/lang/invoke/MethodHandle", "form", offsetof(Known, method_handle_form)},
    {"java/lang/invoke/LambdaForm", "vmentry", offsetof(Known, lambda_form_entry)},
    {"java/lang/invoke/MemberName", "vmindex", offsetof(Known, member_name_target)},
};

static size_t primitive_index(char letter) {
    static const char letters[] = PRIMITIVE_LETTERS;
    return (size_t)(strchr(letters, letter) - letters);
}

void known_note_class(Vm *vm, Class *class) {
    if (class->primitive) vm->known.primitives[primitive_index(class->primitive)] = class;
    if (class->loader->kind != LOADER_BOOTSTRAP) return;
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        if (!g_str_equal(entries[i].class_name, class->name)) continue;
        void *place = (uint8_t *)&vm->known + entries[i].place;
        if (entries[i].field_name) {
            *(uint32_t *)place = class_declared_field(class, entries[i].field_name, NULL)->offset;
        } else {
            *(Class **)place = class;
        }
    }
}

Class *known_primitive(const Vm *vm, char letter) {
    return vm->known.primitives[primitive_index(letter)];
}

Class *known_array(const Vm *vm, char letter) {
    return known_primitive(vm, letter)->array_class;
}
