#include "model/code/access.h"

#include "classfile/modified_utf8.h"

#define NO_ACCESS ((Access){0})

/* The operand that lies under `above` slots. */
static Value operand_under(const ModelFrame *frame, uint32_t above) {
    return model_operand(frame, frame->operand_count - above - 1);
}

static Access access_to_field(const Model *model, const ModelFrame *frame, Bytecode instruction) {
    const ModelClass *from = frame->method->owner;
    MemberRef member = classfile_member_ref(from->file, instruction.index);
    const ModelClass *class = g_str_equal(member.class_name, from->file->name)
                                  ? from
                                  : model_class_named(&model->metaspace, from, member.class_name);
    g_autofree char *converted = g_str_is_ascii(member.name) ? NULL : modified_utf8_to_utf8(member.name);
    const ModelField *field = class ? model_field_named(class, converted ? converted : member.name) : NULL;
    if (!field) return NO_ACCESS;

    bool writes = instruction.opcode == OP_putstatic || instruction.opcode == OP_putfield;
    if (field->access & ACC_STATIC)
        return (Access){location_of_field(0, field), writes, field, model_static(model, field)};
    uint32_t above = writes ? (uint32_t)descriptor_slots(*member.descriptor) : 0;
    const ModelObject *object = model_object(model, value_object(operand_under(frame, above)));
    return object ? (Access){location_of_field(object->id, field), writes, field, model_field(object, field)}
                  : NO_ACCESS;
}

static Access access_to_element(const Model *model, const ModelFrame *frame, Opcode opcode) {
    bool writes = opcode >= OP_iastore;
    uint32_t above = !writes ? 0 : opcode == OP_lastore || opcode == OP_dastore ? 2 : 1;
    const ModelObject *array = model_object(model, value_object(operand_under(frame, above + 1)));
    int32_t index = value_int(operand_under(frame, above));
    if (!array || index < 0 || index >= array->length) return NO_ACCESS;
    Location place = {.kind = LOCATION_ELEMENT, .object = array->id, .index = (uint32_t)index};
    return (Access){place, writes, NULL, model_element(array, index)};
}

Access model_next_access(const Model *model) {
    if (!model_is_at(model, EVENT_INSTRUCTION)) return NO_ACCESS;
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    Opcode opcode = model_method_code(frame->method)->bytes.data[frame->pc];
    if (opcode >= OP_getstatic && opcode <= OP_putfield)
        return access_to_field(model, frame, model_frame_instruction(frame));
    bool is_element =
        (opcode >= OP_iaload && opcode <= OP_saload) || (opcode >= OP_iastore && opcode <= OP_sastore);
    return is_element ? access_to_element(model, frame, opcode) : NO_ACCESS;
}
