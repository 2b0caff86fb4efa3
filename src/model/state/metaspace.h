/* Loaders, classes and methods, as the events have described them. */
#pragma once

#include "compiler/provenance.h"
#include "events/codec.h"

typedef struct ModelClass ModelClass;
typedef struct ModelMethod ModelMethod;
typedef struct ModelCompiled ModelCompiled;

typedef struct {
    LoaderId id, parent;
    LoaderKind kind;
    ObjectId object;
    const char *name;
    GPtrArray *classes; /* the ModelClasses that it defined, arrays too, in the order of their description */
    uint64_t metaspace_used;
} ModelLoader;

typedef struct {
    const ModelClass *owner;
    const char *name, *descriptor;
    uint32_t offset; /* in an instance or, if static, in the owner's mirror */
    uint16_t access;
    bool is_weak;
} ModelField;

struct ModelClass {
    ClassId id;
    const char *name;       /* as Class.getName() gives it: java.util.Map$Entry, [I */
    const char *short_name; /* Map$Entry, int[], Main$$Lambda */
    const ModelLoader *loader;
    const ModelClass *super, *component;
    const ModelClass **interfaces;
    uint16_t access, interface_count;
    uint32_t instance_size;
    char element; /* an array's element type as a descriptor letter; 0 if it is no array */
    bool is_user, is_hidden;
    uint8_t reference_size; /* in its fields or elements */
    ClassState state;
    ObjectId mirror;
    GPtrArray *fields;  /* the ModelFields of an instance: the inherited ones, then its own as declared */
    GPtrArray *statics; /* its own static ModelFields */

    /* These are NULL unless the class is the user's, or has been stepped through. */
    const ClassFile *file;
    bool *is_resolved;         /* by index in the constant pool */
    ObjectId *resolved_object; /* likewise: what a String entry, for one, became */

    const ModelMethod **vtable; /* NULL unless the class is the user's, and no interface */
    uint32_t vtable_length;
};

struct ModelMethod {
    MethodId id;
    const ModelClass *owner;
    const char *name, *descriptor;
    uint16_t index, access;
    const ModelCompiled *compiled; /* NULL unless the optimiser has made it */
};

/* Each list is indexed by id, with gaps of NULL. */
typedef struct {
    GPtrArray *loaders, *classes, *methods;
    GPtrArray *compiled; /* the optimised methods, oldest first; those of unloaded classes too */
    GPtrArray *unloaded; /* classes, which the dead and the methods that made objects may still name */
    GHashTable *classes_by_mirror;
    uint64_t used, committed;
    Arena arena;
    Encoder *story; /* all the events that it was folded from, which is what a snapshot keeps of it */
} ModelMetaspace;

void model_metaspace_init(ModelMetaspace *metaspace);
void model_metaspace_clear(ModelMetaspace *metaspace);
void model_metaspace_fold(ModelMetaspace *metaspace, const Event *event);

/* A class's name without its package. The program's own nested classes also lose their outer class, as in its
 * source, while the JDK's keep it: Node, but HashMap$Node. Free it with g_free. */
char *model_short_name(const char *name);

/* Of a field or an element of the class's, whose descriptor begins with this letter. */
uint32_t model_size_in(const ModelClass *class, char letter);

static inline uint64_t model_element_offset(const ModelClass *array, uint64_t index) {
    return ARRAY_HEADER_SIZE + index * model_size_in(array, array->element);
}

/* NULL for a native method, and while the class file is unknown. */
const Code *model_method_code(const ModelMethod *method);

/* `name` is as Class.getName() gives it. NULL unless this very loader has defined the class. */
const ModelClass *model_class_defined_by(const ModelLoader *loader, const char *name);

/* The class that `from` means by an internal name such as java/lang/String, or NULL if it is not loaded. */
const ModelClass *model_class_named(const ModelMetaspace *metaspace, const ModelClass *from,
                                    const char *name);

/* The field of that name, static or not, that the class declares or inherits; or NULL. */
const ModelField *model_field_named(const ModelClass *class, const char *name);

/* Whether it has a <clinit>; false while its class file is unknown. */
bool model_class_has_initializer(const ModelClass *class);

/* Whether an instance of `class` may be assigned to `target` (JVMS 6.5, checkcast). */
bool model_class_is_a(const ModelClass *class, const ModelClass *target);

/* Whether the class, or one of its superclasses, has this name. */
bool model_class_extends(const ModelClass *class, const char *name);

/* For any list that is indexed by id. */
static inline void *id_list_get(const GPtrArray *list, uint32_t id) {
    return id < list->len ? list->pdata[id] : NULL;
}

static inline void id_list_set(GPtrArray *list, uint32_t id, void *item) {
    if (id >= list->len) g_ptr_array_set_size(list, (int)id + 1);
    list->pdata[id] = item;
}

/* ---- Mixed mode: the methods that the optimiser has made ---- */

/* An optimised ModelMethod has the name and the descriptor of its original. Its `owner` is a copy of the
 * original's, whose `file` is the one that the optimiser has written, so it is listed and explained like any
 * other method. */
struct ModelCompiled {
    uint32_t number;
    bool is_stepped; /* others are known only while they are on a stack, and must not be listed */
    const Provenance *provenance;
    const ModelMethod **scopes; /* the method of each, the original first. The library's have no code. */
};

/* The method itself, unless it is optimised. */
static inline const ModelMethod *model_original(const ModelMethod *method) {
    return method->compiled ? method->compiled->scopes[0] : method;
}
