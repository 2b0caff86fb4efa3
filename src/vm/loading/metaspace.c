#include "vm/loading/metaspace.h"

#include "vm/gc/collector.h"
#include "vm/heap/access.h"
#include "vm/heap/roots.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"

/* ---- Its size ---- */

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

static size_t metaspace_first_trigger(const HeapOptions *options) {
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

static void metaspace_release(Vm *vm, Loader *loader) {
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

/* ---- Loaders and their classes ---- */

/* Id 0 means none. */
static GPtrArray *table_new(void) {
    GPtrArray *table = g_ptr_array_new();
    g_ptr_array_add(table, NULL);
    return table;
}

static Loader *loader_new(Metaspace *metaspace, LoaderKind kind, const char *name) {
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){.id = metaspace->loaders->len,
                       .kind = kind,
                       .exports = g_hash_table_new(g_str_hash, g_str_equal),
                       .roots = g_ptr_array_new(),
                       .classes = g_hash_table_new(g_str_hash, g_str_equal),
                       .packages = g_hash_table_new(g_str_hash, g_str_equal)};
    loader->name = arena_strdup(&loader->arena, name);
    g_ptr_array_add(metaspace->loaders, loader);
    if (kind == LOADER_CUSTOM) g_ptr_array_add(metaspace->custom_loaders, loader);
    return loader;
}

static void loader_free(gpointer data) {
    Loader *loader = data;
    if (!loader) return;
    g_hash_table_unref(loader->classes);
    g_hash_table_unref(loader->packages);
    g_hash_table_unref(loader->exports);
    g_ptr_array_unref(loader->roots);
    arena_clear(&loader->arena);
    g_free(loader);
}

bool metaspace_init(Metaspace *metaspace, const VmOptions *options, Error *error) {
    *metaspace = (Metaspace){
        .loaders = table_new(),
        .classes = table_new(),
        .methods = table_new(),
        .constraints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .custom_loaders = g_ptr_array_new(),
        .trigger = metaspace_first_trigger(&options->heap),
        .polymorphic_methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    metaspace->bootstrap = loader_new(metaspace, LOADER_BOOTSTRAP, "bootstrap");
    g_autofree char *path = g_build_filename(options->java_home, "lib", "modules", NULL);
    metaspace->image = jimage_open(path, error);
    return metaspace->image;
}

void metaspace_clear(Metaspace *metaspace) {
    g_ptr_array_set_free_func(metaspace->loaders, loader_free);
    g_ptr_array_unref(metaspace->custom_loaders);
    g_ptr_array_unref(metaspace->loaders);
    g_ptr_array_unref(metaspace->classes);
    g_ptr_array_unref(metaspace->methods);
    g_hash_table_unref(metaspace->polymorphic_methods);
    g_hash_table_unref(metaspace->constraints);
    jimage_close(metaspace->image);
}

static Loader *loader_for_class(Metaspace *metaspace, const Class *class) {
    if (class->is_trusted && g_str_equal(class->name, "jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
        return loader_new(metaspace, LOADER_PLATFORM, "platform");
    if (class->is_trusted && g_str_equal(class->name, "jdk/internal/loader/ClassLoaders$AppClassLoader"))
        return loader_new(metaspace, LOADER_APP, "app");
    g_autofree char *name = class_java_name(class);
    return loader_new(metaspace, LOADER_CUSTOM, name);
}

Loader *loader_of(Vm *vm, Ref class_loader) {
    if (!class_loader) return vm->metaspace.bootstrap;
    int64_t id = field_get(vm, class_loader, "loader_data").l;
    if (id) return vm->metaspace.loaders->pdata[id];
    LoaderId parent = loader_of(vm, field_get(vm, class_loader, "parent").ref)->id;
    Loader *loader = loader_for_class(&vm->metaspace, class_of(vm, class_loader));
    loader->parent = parent;
    loader->is_of_reflection =
        class_of(vm, class_loader)->is_trusted && g_str_has_suffix(loader->name, ".DelegatingClassLoader");
    roots_add(vm, loader, &loader->object, class_loader);
    roots_add(vm, loader, &loader->unnamed_module, field_get(vm, class_loader, "unnamedModule").ref);
    field_set(vm, class_loader, "loader_data", slot_long(loader->id));
    if (vm->tracer.is_on) trace_loader(vm, loader);
    return loader;
}

static void forget_class(Vm *vm, const Class *class) {
    if (log_is_on(&vm->log, "class,unload", LOG_INFO)) {
        g_autofree char *name = class_java_name(class);
        log_line(vm, "class,unload", LOG_INFO, "unloading class %s", name);
    }
    for (uint32_t i = 0; i < class->method_count; i++) {
        compiler_forget(vm, &class->methods[i]);
        vm->metaspace.methods->pdata[class->methods[i].id] = NULL;
    }
    vm->metaspace.classes->pdata[class->id] = NULL;
}

void metaspace_unload(Vm *vm) {
    Metaspace *metaspace = &vm->metaspace;
    for (ClassId id = 1; id < metaspace->classes->len; id++) {
        const Class *class = class_by_id(vm, id);
        if (class && class->loader->kind == LOADER_CUSTOM && !class->loader->is_reached)
            forget_class(vm, class);
    }
    GPtrArray *loaders = metaspace->custom_loaders;
    guint kept = 0;
    for (guint i = 0; i < loaders->len; i++) {
        Loader *loader = loaders->pdata[i];
        if (loader->is_reached) {
            loaders->pdata[kept++] = loader;
            continue;
        }
        metaspace_release(vm, loader);
        if (vm->tracer.is_on) trace_unloaded(vm, loader);
        loader_free(g_steal_pointer(&metaspace->loaders->pdata[loader->id]));
    }
    g_ptr_array_set_size(loaders, (gint)kept);
}

Module *loader_module_of(const Loader *loader, const char *class_name) {
    const char *slash = strrchr(class_name, '/');
    if (!slash) return NULL;
    g_autofree char *package = g_strndup(class_name, (size_t)(slash - class_name));
    return g_hash_table_lookup(loader->packages, package);
}

const Module *class_module(const Class *class) {
    class = class_bottom(class);
    return loader_module_of(class->loader, class->primitive ? "java/lang/Object" : class->name);
}
