#include "vm/loading/metaspace.h"

#include "vm/heap/object.h"
#include "vm/heap/roots.h"
#include "vm/runtime/fields.h"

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
                       .classes = g_hash_table_new(g_str_hash, g_str_equal),
                       .packages = g_hash_table_new(g_str_hash, g_str_equal)};
    loader->name = arena_strdup(&loader->arena, name);
    g_ptr_array_add(metaspace->loaders, loader);
    return loader;
}

bool metaspace_init(Metaspace *metaspace, const char *java_home, Error *error) {
    *metaspace =
        (Metaspace){.loaders = table_new(),
                    .classes = table_new(),
                    .methods = table_new(),
                    .polymorphic_methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    metaspace->bootstrap = loader_new(metaspace, LOADER_BOOTSTRAP, "bootstrap");
    g_autofree char *path = g_build_filename(java_home, "lib", "modules", NULL);
    metaspace->image = jimage_open(path, error);
    return metaspace->image;
}

void metaspace_clear(Metaspace *metaspace) {
    for (guint id = 1; id < metaspace->loaders->len; id++) {
        Loader *loader = metaspace->loaders->pdata[id];
        g_hash_table_unref(loader->classes);
        g_hash_table_unref(loader->packages);
        arena_clear(&loader->arena);
        g_free(loader);
    }
    g_ptr_array_unref(metaspace->loaders);
    g_ptr_array_unref(metaspace->classes);
    g_ptr_array_unref(metaspace->methods);
    g_hash_table_unref(metaspace->polymorphic_methods);
    jimage_close(metaspace->image);
}

static Loader *loader_for_class(Metaspace *metaspace, const Class *class) {
    if (g_str_equal(class->name, "jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
        return loader_new(metaspace, LOADER_PLATFORM, "platform");
    if (g_str_equal(class->name, "jdk/internal/loader/ClassLoaders$AppClassLoader"))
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
    roots_add(vm, &loader->object, class_loader);
    roots_add(vm, &loader->unnamed_module, field_get(vm, class_loader, "unnamedModule").ref);
    field_set(vm, class_loader, "loader_data", slot_long(loader->id));
    if (vm->tracer.is_on) trace_loader(vm, loader);
    return loader;
}

Module *loader_module_of(const Loader *loader, const char *class_name) {
    const char *slash = strrchr(class_name, '/');
    if (!slash) return NULL;
    g_autofree char *package = g_strndup(class_name, (size_t)(slash - class_name));
    return g_hash_table_lookup(loader->packages, package);
}
