#include "vm/outcomes/warm_up.h"

#include "vm/heap/object.h"
#include "vm/interpreter/call.h"
#include "vm/interpreter/frame.h"
#include "vm/invoke/linkage.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/resolve.h"

/* In the order in which they are done. Linking a call site initialises much of the JDK, in the order that it
 * needs.
 */
typedef enum {
    CHORE_CALL_SITE,
    CHORE_LOAD,
    CHORE_LINK,
    CHORE_INITIALIZE,
    CHORE_STRING,
    CHORE_FORMAT, /* which fills the caches of the locale */
    CHORE_KIND_COUNT
} ChoreKind;

/* It goes by names, so that it serves for another VM too. */
typedef struct {
    ChoreKind kind;
    LoaderKind loader;
    char *class_name;
    ClassId hidden_id; /* a hidden class cannot be looked up, and its name holds this */
    uint16_t index;    /* of the method or the constant */
    uint16_t pc;
    bool is_refused;
} Chore;

struct WarmUp {
    GPtrArray *chores; /* as they were learnt */
    GHashTable *known; /* those, and those of the boot */
    Chore *latest;
};

static guint hash_chore(gconstpointer data) {
    const Chore *chore = data;
    return g_str_hash(chore->class_name) + ((chore->index * 31U + chore->pc) * 31U + chore->kind);
}

static gboolean are_equal(gconstpointer a, gconstpointer b) {
    const Chore *x = a, *y = b;
    return x->kind == y->kind && x->loader == y->loader && x->index == y->index && x->pc == y->pc &&
           g_str_equal(x->class_name, y->class_name);
}

static void free_chore(gpointer chore) {
    g_free(((Chore *)chore)->class_name);
    g_free(chore);
}

WarmUp *warm_up_new(void) {
    WarmUp *warm_up = g_new(WarmUp, 1);
    *warm_up = (WarmUp){.chores = g_ptr_array_new(),
                        .known = g_hash_table_new_full(hash_chore, are_equal, free_chore, NULL)};
    return warm_up;
}

void warm_up_free(WarmUp *warm_up) {
    g_ptr_array_unref(warm_up->chores);
    g_hash_table_unref(warm_up->known);
    g_free(warm_up);
}

/* ---- Learning ---- */

static void learn(WarmUp *warm_up, const Class *class, ChoreKind kind, uint16_t index, uint16_t pc) {
    Chore chore = {
        kind, class->loader->kind, (char *)class->name, class->is_hidden ? class->id : 0, index, pc, false};
    if (g_hash_table_contains(warm_up->known, &chore)) return;
    Chore *copy = g_memdup2(&chore, sizeof chore);
    copy->class_name = g_strdup(class->name);
    g_hash_table_add(warm_up->known, copy);
    g_ptr_array_add(warm_up->chores, copy);
}

static void learn_call_sites(WarmUp *warm_up, const Method *method) {
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        const Instruction *instruction = &method->decoded.instructions[i];
        if (instruction->operation == OP_invokedynamic || instruction->operation == DO_INVOKE_HANDLE)
            learn(warm_up, method->holder, CHORE_CALL_SITE, method->index, instruction->pc);
    }
}

/* The program's literals are its own objects, and its classes are initialised by its own threads. */
static void learn_class(WarmUp *warm_up, const Class *class) {
    learn(warm_up, class, class->file && class->state >= CLASS_LINKED ? CHORE_LINK : CHORE_LOAD, 0, 0);
    for (uint32_t i = 0; i < class->method_count; i++) learn_call_sites(warm_up, &class->methods[i]);
    if (!class->file || class->loader->kind == LOADER_APP) return;
    if (class->state == CLASS_INITIALIZED) learn(warm_up, class, CHORE_INITIALIZE, 0, 0);
    if (class->state == CLASS_INITIALIZED && g_str_equal(class->name, "java/text/DecimalFormatSymbols"))
        learn(warm_up, class, CHORE_FORMAT, 0, 0);
    for (uint16_t index = 1; class->constants && index < class->file->constant_count; index++)
        if (class->constants[index].object && class->file->constants[index].tag == CONSTANT_STRING)
            learn(warm_up, class, CHORE_STRING, index, 0);
}

bool warm_up_learn(WarmUp *warm_up, const Vm *vm, bool is_from_boot) {
    guint count = warm_up->chores->len;
    for (ClassId id = 1; id < vm->metaspace.classes->len; id++) {
        const Class *class = class_by_id(vm, id);
        if (class && class->loader->kind != LOADER_CUSTOM) learn_class(warm_up, class);
    }
    if (is_from_boot) g_ptr_array_set_size(warm_up->chores, (gint)count);
    return warm_up->chores->len > count;
}

/* ---- Doing ---- */

static Loader *loader_of_kind(const Vm *vm, LoaderKind kind) {
    for (LoaderId id = 1; id < vm->metaspace.loaders->len; id++) {
        Loader *loader = vm->metaspace.loaders->pdata[id];
        if (loader && loader->kind == kind) return loader;
    }
    return NULL;
}

/* NULL for one that the run itself has generated. */
static Class *find_class(Thread *thread, const Chore *chore) {
    const Vm *vm = thread->vm;
    if (chore->hidden_id) {
        Class *class =
            chore->hidden_id < vm->metaspace.classes->len ? class_by_id(vm, chore->hidden_id) : NULL;
        return class && g_str_equal(class->name, chore->class_name) ? class : NULL;
    }
    Loader *loader = loader_of_kind(vm, chore->loader);
    Class *class = loader ? class_find(thread, loader, chore->class_name) : NULL;
    thread->exception = 0;
    return class;
}

static bool link_call_site(Thread *thread, Class *class, const Chore *chore) {
    if (chore->index >= class->method_count || !class_link(thread, class)) return false;
    Method *method = &class->methods[chore->index];
    if (method->entry == ENTRY_UNPREPARED) method_prepare(thread->vm, method);
    Instruction *instruction = method_instruction_at(method, chore->pc);
    Bytecode bytecode = bytecode_at(method->member->code, chore->pc);
    if (bytecode.opcode != OP_invokedynamic && !resolve_method(thread, class, bytecode.index)) return false;
    if (!instruction->call_site) instruction->call_site = ARENA_NEW(&class->loader->arena, CallSite, 1);
    return linkage_call_site(thread, class, bytecode.index, instruction->call_site);
}

/* An initialiser that reads the clock seeds a random generator, and the order of those matters. */
static bool initialize(Thread *thread, Class *class) {
    uint64_t clock_read_count = thread->vm->scheduler.clock_read_count;
    return class_initialize(thread, class) && thread->vm->scheduler.clock_read_count == clock_read_count;
}

static bool perform(Thread *thread, const Chore *chore) {
    Class *class = find_class(thread, chore);
    if (!class) return true;
    Slot value;
    switch (chore->kind) {
    case CHORE_CALL_SITE: return chore->hidden_id || link_call_site(thread, class, chore);
    case CHORE_LINK: return class_link(thread, class);
    case CHORE_INITIALIZE: return initialize(thread, class);
    case CHORE_STRING: return chore->hidden_id || resolve_constant(thread, class, chore->index, &value);
    case CHORE_FORMAT:
        return call_static(thread, NULL, class->name, "getInstance", "()Ljava/text/DecimalFormatSymbols;");
    default: return true;
    }
}

bool warm_up_perform(WarmUp *warm_up, Thread *thread) {
    for (ChoreKind kind = 0; kind < CHORE_KIND_COUNT; kind++) {
        for (guint i = 0; i < warm_up->chores->len; i++) {
            Chore *chore = warm_up->latest = warm_up->chores->pdata[i];
            if (chore->kind == kind && !chore->is_refused && !perform(thread, chore)) return false;
        }
    }
    warm_up->latest = NULL;
    return true;
}

bool warm_up_refuse_latest(WarmUp *warm_up) {
    Chore *latest = g_steal_pointer(&warm_up->latest);
    if (latest) latest->is_refused = true;
    return latest;
}
