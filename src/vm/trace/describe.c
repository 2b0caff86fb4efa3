#include "vm/trace/describe.h"

#include "classfile/modified_utf8.h"

void describe_send(Vm *vm, Event event) {
    GByteArray *tail = vm->tracer.tail;
    event.tail = (Bytes){tail->data, tail->len};
    channel_send(vm->tracer.channel, &event);
    tail->len = 0;
}

void tail_add(Vm *vm, const void *data, size_t size) {
    g_byte_array_append(vm->tracer.tail, data, (guint)size);
}

void tail_add_text(Vm *vm, const char *modified_utf8) {
    g_autofree char *text = modified_utf8_to_utf8(modified_utf8);
    tail_add(vm, text, strlen(text) + 1);
}
