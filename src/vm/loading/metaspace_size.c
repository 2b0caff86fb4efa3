#include "vm/loading/metaspace_size.h"

#include "vm/gc/collector.h"
#include "vm/runtime/exceptions.h"

#define COMMIT_UNIT (64 * KB)
#define DEFAULT_TRIGGER (21 * MB)
#define DEFAULT_CLASS_SPACE (1 * GB)

/* The sizes of HotSpot's structures, in bytes. */
enum {
    KLASS = 472,
    TABLE_ENTRY = 8,
    POOL = 160,
    POOL_ENTRY = 9,
    CACHE_ENTRY = 32,
    METHOD = 152,
    FIELD = 12,
    HANDLER = 8,
    LINE = 2,
    VARIABLE = 12
};

size_t metaspace_used(const MetaspaceUsage *usage) {
    return usage->class_space + usage->other;
}

size_t metaspace_commit(size_t used) {
    return align_up(used, COMMIT_UNIT);
}

size_t metaspace_committed(const MetaspaceUsage *usage) {
    return metaspace_commit(usage->class_space) + metaspace_commit(usage->other);
}

static size_t limit_of(const HeapOptions *options) {
    return options->max_metaspace_size ? size_saturated(options->max_metaspace_size) : SIZE_MAX;
}

size_t metaspace_class_space_limit(const HeapOptions *options) {
    return options->class_space_size ? size_saturated(options->class_space_size) : DEFAULT_CLASS_SPACE;
}

size_t metaspace_first_trigger(const HeapOptions *options) {
    return MIN(options->metaspace_size ? size_saturated(options->metaspace_size) : DEFAULT_TRIGGER,
               limit_of(options));
}

static MetaspaceUsage estimate(const Class *class) {
    const ClassFile *file = class->file;
    size_t other = POOL + (size_t)file->constant_count * POOL_ENTRY + (size_t)file->field_count * FIELD;
    size_t table_entries = class->super ? class->super->vtable_length : 0;
    for (uint16_t i = 1; i < file->constant_count; i++) {
        ConstantTag tag = file->constants[i].tag;
        if ((tag >= CONSTANT_FIELDREF && tag <= CONSTANT_INTERFACE_METHODREF) ||
            tag == CONSTANT_INVOKE_DYNAMIC)
            other += CACHE_ENTRY;
    }
    for (uint16_t i = 0; i < file->method_count; i++) {
        const Code *code = file->methods[i].code;
        table_entries += !(file->methods[i].access & (ACC_STATIC | ACC_PRIVATE));
        other += METHOD;
        if (code)
            other += code->bytes.size + (size_t)code->handler_count * HANDLER +
                     (size_t)code->line_count * LINE + (size_t)code->variable_count * VARIABLE;
    }
    return (MetaspaceUsage){KLASS + table_entries * TABLE_ENTRY, align_up(other, WORD_SIZE)};
}

static MetaspaceUsage sum(MetaspaceUsage a, MetaspaceUsage b) {
    return (MetaspaceUsage){a.class_space + b.class_space, a.other + b.other};
}

/* The name of the limit that `need` more would break, or NULL. */
static const char *broken_limit(const Vm *vm, MetaspaceUsage need, size_t limit) {
    MetaspaceUsage total = sum(vm->metaspace.usage, need);
    if (metaspace_commit(total.class_space) > metaspace_class_space_limit(&vm->options.heap))
        return "Compressed class space";
    return metaspace_committed(&total) > limit ? "Metaspace" : NULL;
}

bool metaspace_reserve(Thread *thread, const Class *class) {
    Vm *vm = thread->vm;
    MetaspaceUsage need = estimate(class);
    size_t limit = limit_of(&vm->options.heap);
    if (broken_limit(vm, need, vm->metaspace.trigger)) {
        gc_collect_for_metaspace(thread, metaspace_used(&need), false);
        if (broken_limit(vm, need, limit)) gc_collect_for_metaspace(thread, metaspace_used(&need), true);
        if (broken_limit(vm, need, limit)) return throw_out_of_memory(thread, broken_limit(vm, need, limit));
    }
    vm->metaspace.usage = sum(vm->metaspace.usage, need);
    vm->metaspace.trigger = MAX(vm->metaspace.trigger, metaspace_committed(&vm->metaspace.usage));
    class->loader->usage = sum(class->loader->usage, need);
    if (vm->tracer.is_on) trace_metaspace(vm, class->loader);
    return true;
}

void metaspace_release(Vm *vm, Loader *loader) {
    vm->metaspace.usage.class_space -= loader->usage.class_space;
    vm->metaspace.usage.other -= loader->usage.other;
    loader->usage = (MetaspaceUsage){0};
    if (vm->tracer.is_on) trace_metaspace(vm, loader);
}

void metaspace_raise_trigger(Vm *vm) {
    double most_used = 1 - (double)flags_number(vm->flags, "MinMetaspaceFreeRatio") / 100;
    size_t wanted = metaspace_commit((size_t)((double)metaspace_committed(&vm->metaspace.usage) / most_used));
    vm->metaspace.trigger = MIN(MAX(vm->metaspace.trigger, wanted), limit_of(&vm->options.heap));
}
