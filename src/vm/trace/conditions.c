#include "vm/trace/conditions.h"

#include "debug/evaluate.h"
#include "vm/heap/access.h"
#include "vm/interpreter/frame.h"
#include "vm/loading/dispatch.h"

/* Its objects are Refs. */
typedef struct {
    Inspector inspector;
    const Vm *vm;
    const Frame *frame;
} VmInspector;

static const Vm *vm_of(const Inspector *inspector) {
    return ((const VmInspector *)inspector)->vm;
}

static bool read_local(const Inspector *inspector, uint32_t slot, SlotType type, uint64_t *bits) {
    const Frame *frame = ((const VmInspector *)inspector)->frame;
    if (slot >= frame->method->local_count ||
        method_flow(frame->method)[inspector->pc]->slots[slot].type != type)
        return false;
    *bits = frame->locals[slot].bits;
    return true;
}

static bool read_field(const Inspector *inspector, const void *class, uint32_t object, const char *name,
                       TypedValue *value) {
    const Field *field = class_find_field(class, name, NULL);
    Ref holder = field && field->access & ACC_STATIC ? field->holder->mirror : object;
    if (!field || !holder) return false;
    char letter = *field->descriptor;
    *value = typed_value_of(letter, access_load(vm_of(inspector), holder, field->offset, letter).bits);
    return true;
}

static int32_t length_of(const Inspector *inspector, uint32_t object) {
    return class_of(vm_of(inspector), object)->element ? array_length(vm_of(inspector), object) : -1;
}

static bool read_element(const Inspector *inspector, uint32_t array, int32_t index, TypedValue *value) {
    const Class *class = class_of(vm_of(inspector), array);
    Slot slot =
        access_load(vm_of(inspector), array, array_offset(class->element_size, index), class->element);
    *value = typed_value_of(class->element, slot.bits);
    return true;
}

static const void *class_of_object(const Inspector *inspector, uint32_t object) {
    return class_of(vm_of(inspector), object);
}

static const void *find_class(const Inspector *inspector, const char *name) {
    const Metaspace *metaspace = &vm_of(inspector)->metaspace;
    for (const Loader *loader = ((const Class *)inspector->class)->loader; loader;
         loader = loader->parent ? metaspace->loaders->pdata[loader->parent] : NULL) {
        const Class *class = g_hash_table_lookup(loader->classes, name);
        if (class) return class;
    }
    return g_hash_table_lookup(metaspace->bootstrap->classes, name);
}

static const char *name_of(const void *class) {
    return ((const Class *)class)->name;
}

static const void *supertype(const void *subtype, uint32_t index) {
    const Class *class = subtype;
    return index < class->interface_count    ? class->interfaces[index]
           : index == class->interface_count ? class->super
                                             : NULL;
}

/* As in model/debugger/frame_expression.c, the program's inlined code has the names of its own class. */
static const Class *class_at(const Method *method, uint32_t pc) {
    const Compiled *compiled = method->compiled;
    const Class *class =
        compiled ? compiled->scopes[compiled->provenance->instructions[pc].scope]->holder : NULL;
    return class && class->is_user ? class : method->holder;
}

bool condition_is_false(const Thread *thread, uint32_t pc, const Expr *condition) {
    static const InspectorType type = {read_local,      read_field, length_of, read_element,
                                       class_of_object, find_class, name_of,   supertype};
    const Method *method = thread->frame->method;
    const Class *class = class_at(method, pc);
    VmInspector own = {{&type, method->member->code, pc, !(method->access & ACC_STATIC), class, class->file},
                       thread->vm,
                       thread->frame};
    bool is_true;
    return expression_test(condition, &own.inspector, &is_true, NULL) && !is_true;
}
