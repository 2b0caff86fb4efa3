/* The JDK's classes and fields that the VM itself uses all the time. Each is noted when it is defined. */
#pragma once

#include "vm/types.h"

#define PRIMITIVE_LETTERS "ZBCSIJFDV"

typedef struct {
    Class *object, *class_class, *string, *cloneable, *serializable, *throwable, *soft_reference;
    Class *method_handle, *var_handle, *public_unsafe;
    Class *primitives[sizeof PRIMITIVE_LETTERS - 1];
    /* Offsets */
    uint32_t mirror_class, mirror_size, mirror_static_references;
    uint32_t string_value, string_coder;
    uint32_t reference_referent;
    uint32_t method_handle_form, lambda_form_entry, member_name_target;
    Ref main_group;
    Ref out_of_memory; /* made at boot, for when even the runtime region is full */
} Known;

void known_note_class(Vm *vm, Class *class);

/* int.class and int[].class, for 'I'. */
Class *known_primitive(const Vm *vm, char letter);
Class *known_array(const Vm *vm, char letter);
