#include "vm/loading/nesting.h"

Reader nestings_open(const Class *class) {
    Reader in = class_attribute(class, "InnerClasses");
    read_u2(&in);
    return in;
}

bool nestings_read(Reader *in, Nesting *row) {
    row->inner = read_u2(in);
    row->outer = read_u2(in);
    row->simple_name = read_u2(in);
    row->access = read_u2(in);
    return !in->is_overrun;
}

bool class_is_named_at(const Class *class, uint16_t index) {
    return g_strcmp0(classfile_text(class->file, index, CONSTANT_CLASS), class->name) == 0;
}

Nesting class_nesting(const Class *class) {
    Nesting row;
    for (Reader in = nestings_open(class); nestings_read(&in, &row);) {
        if (class_is_named_at(class, row.inner)) return row;
    }
    return (Nesting){.access = class->access};
}

uint16_t class_modifiers(const Class *class) {
    uint16_t access = class_nesting(class_bottom(class)).access & ~ACC_SUPER;
    return class->element ? (access & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) | ACC_ABSTRACT | ACC_FINAL
                          : access;
}
