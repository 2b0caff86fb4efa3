/* Tells the program's accesses from the JDK's own, and finds the line of the program that one goes back to.
 *
 * The JDK has data races on purpose: String caches its hash without a lock, and java.util.concurrent reads
 * ahead of its atomic operations. A race in an ArrayList, though, is the fault of whoever shares it. So an
 * access is the program's if all code between the two is of the kind that leaves synchronisation to its
 * caller. */
#include "vm/interpreter/activation.h"
#include "vm/loading/mirror.h"
#include "vm/memory_model/state.h"

typedef enum {
    ROLE_UNKNOWN,
    ROLE_OWN,
    ROLE_HELPER,  /* it works on its caller's data */
    ROLE_CONDUIT, /* so do the natives that it calls, but its fields are its own */
} Role;

/* The first row counts whose text the class's name starts with. */
/* clang-format off */
static const struct {
    Role role;
    const char *const *prefixes;
} rows[] = {
    {ROLE_OWN, (const char *const[]){"java/text/DateFormatSymbols", "java/text/DecimalFormatSymbols", NULL}},
    {ROLE_HELPER, (const char *const[]){
        "java/awt/Dimension", "java/awt/Point", "java/awt/Rectangle", "java/awt/geom/",
        "java/io/StringWriter", "java/lang/AbstractStringBuilder", "java/lang/Iterable", "java/lang/StringBuilder",
        "java/nio/Buffer", "java/nio/ByteBuffer", "java/nio/CharBuffer", "java/nio/Heap",
        "java/text/CalendarBuilder", "java/text/DateFormat", "java/text/DecimalFormat", "java/text/DigitList",
        "java/text/Format", "java/text/NumberFormat", "java/text/SimpleDateFormat",
        "java/util/Abstract", "java/util/Array", "java/util/BitSet", "java/util/Calendar", "java/util/Collection",
        "java/util/ComparableTimSort", "java/util/Date", "java/util/DoubleSummary", "java/util/DualPivot",
        "java/util/Enum", "java/util/GregorianCalendar", "java/util/Hash", "java/util/IdentityHashMap",
        "java/util/ImmutableCollections", "java/util/IntSummary", "java/util/Iterator", "java/util/JumboEnumSet",
        "java/util/KeyValueHolder",
        "java/util/Linked", "java/util/List", "java/util/LongSummary", "java/util/Map", "java/util/Objects",
        "java/util/Optional", "java/util/PriorityQueue", "java/util/RegularEnumSet", "java/util/Scanner",
        "java/util/SplittableRandom", "java/util/Stack", "java/util/StringJoiner", "java/util/StringTokenizer",
        "java/util/TimSort", "java/util/Tree", "java/util/Vector", "java/util/WeakHashMap",
        "java/util/concurrent/atomic/Atomic", "java/util/regex/Matcher", NULL}},
    {ROLE_CONDUIT, (const char *const[]){
        "java/lang/Object", "java/lang/System", "java/lang/invoke/", "java/lang/reflect/",
        "jdk/internal/misc/Unsafe", "jdk/internal/reflect/", "sun/misc/Unsafe", NULL}},
};
/* clang-format on */

static Role role_by_name(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        for (const char *const *prefix = rows[i].prefixes; *prefix; prefix++)
            if (g_str_has_prefix(name, *prefix)) return rows[i].role;
    return ROLE_OWN;
}

/* A library in a jar is as much a part of the program as its own classes are. */
static Role role_of(const Vm *vm, const Class *class) {
    if (!class->is_trusted) return ROLE_HELPER;
    GByteArray *roles = vm->memory.state->roles;
    while (roles->len <= class->id) g_byte_array_append(roles, &(uint8_t){ROLE_UNKNOWN}, 1);
    if (roles->data[class->id] == ROLE_UNKNOWN) roles->data[class->id] = (uint8_t)role_by_name(class->name);
    return roles->data[class->id];
}

Author author_of(Thread *thread, bool needs_site, ActionSite *site) {
    const Vm *vm = thread->vm;
    *site = (ActionSite){.step = MAX(vm->tracer.step_count, 1) - 1, .thread = thread->id};
    bool is_own = thread->frame->mode == MODE_HOUSEKEEPING;
    bool is_of_lambda = false; /* as in executor.submit(list::clear), where no frame is the program's */
    FOR_EACH_ACTIVATION(call, activation_of(thread->frame)) {
        const Class *class = call.method->holder;
        if (class->is_user) {
            site->method = call.method->id;
            site->pc = call.pc;
            return is_own ? BY_JDK : site->is_in_library ? FOR_PROGRAM : BY_PROGRAM;
        }
        Role role = role_of(vm, class);
        bool is_own_field = role == ROLE_CONDUIT && !site->is_in_library && thread->frame->ip;
        is_own |= !is_of_lambda && (role == ROLE_OWN || is_own_field);
        if (is_own && !needs_site) return BY_JDK;
        is_of_lambda |= class->is_hidden && !class->is_trusted;
        site->is_in_library = true;
    }
    return is_of_lambda && !is_own ? FOR_PROGRAM : BY_JDK;
}

bool author_is_jdk_for(const Vm *vm, Ref object) {
    if (class_of(vm, object) == vm->known.class_class) return mirror_class(vm, object)->is_trusted;
    return object_is_runtime(object_at(vm, object));
}
