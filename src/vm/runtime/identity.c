#include "vm/runtime/identity.h"

#include "base/scramble.h"
#include "vm/heap/tlab.h"
#include "vm/loading/mirror.h"

enum { FIRST_SWEEP = 4096 };

void identities_init(Identities *identities) {
    *identities = (Identities){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), FIRST_SWEEP};
}

void identities_clear(Identities *identities) {
    g_hash_table_unref(identities->hashes);
    g_hash_table_unref(identities->counts);
}

static int32_t hash_from(uint64_t source) {
    int32_t hash = (int32_t)(scramble(source) >> 33);
    return hash ? hash : 1;
}

static bool goes_by_name(const Vm *vm, ObjectId number) {
    return number & RUNTIME_OBJECT_BIT || vm->options.schedule;
}

static void forget_dead(Vm *vm) {
    Identities *identities = &vm->identities;
    g_autoptr(GHashTable) all = identities->hashes;
    identities->hashes = g_hash_table_new(NULL, NULL);
    tlabs_make_walkable(vm);
    for (const Space *space = NULL; (space = heap_next_part(&vm->heap, space));) {
        for (const uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (const Object *)at)) {
            ObjectId number = ((const Object *)at)->number;
            void *hash = goes_by_name(vm, number) ? g_hash_table_lookup(all, GUINT_TO_POINTER(number)) : NULL;
            if (hash) g_hash_table_insert(identities->hashes, GUINT_TO_POINTER(number), hash);
        }
    }
    identities->sweep_at = FIRST_SWEEP + 2 * g_hash_table_size(identities->hashes);
}

/* A mirror goes by the class that it stands for, less the address in a hidden class's name. */
static uint32_t name_hash(const Vm *vm, Ref ref) {
    bool is_mirror = class_of(vm, ref) == vm->known.class_class;
    uint32_t hash = is_mirror + 2 * !object_is_runtime(object_at(vm, ref));
    for (const char *at = (is_mirror ? mirror_class(vm, ref) : class_of(vm, ref))->name; *at && *at != '+';
         at++)
        hash = 31 * hash + (uint8_t)*at;
    return hash;
}

static int32_t new_hash_by_name(Vm *vm, Ref ref) {
    GHashTable *counts = vm->identities.counts;
    uint32_t name = name_hash(vm, ref),
             count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(name)));
    g_hash_table_insert(counts, GUINT_TO_POINTER(name), GUINT_TO_POINTER(count + 1));
    return hash_from(name * (UINT64_C(1) << 32) + count);
}

int32_t identity_of(Vm *vm, Ref ref) {
    Identities *identities = &vm->identities;
    ObjectId number = object_number(vm, ref);
    if (!goes_by_name(vm, number)) return hash_from(number);
    int32_t hash = GPOINTER_TO_INT(g_hash_table_lookup(identities->hashes, GUINT_TO_POINTER(number)));
    if (hash) return hash;
    if (g_hash_table_size(identities->hashes) >= identities->sweep_at) forget_dead(vm);
    hash = new_hash_by_name(vm, ref);
    g_hash_table_insert(identities->hashes, GUINT_TO_POINTER(number), GINT_TO_POINTER(hash));
    return hash;
}
