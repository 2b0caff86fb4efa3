/* What HotSpotDiagnosticMXBean asks for: flags, the few that it may change while the program runs, and dumps.
 */
#include "vm/dump/heap_dump.h"
#include "vm/gc/collector.h"
#include "vm/loading/load.h"
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#define FLAG "com/sun/management/internal/Flag"
#define ORIGIN "com/sun/management/VMOption$Origin"

static bool count_flags(NativeCall *call) {
    return return_int(call, (int32_t)flag_count());
}

static bool all_flag_names(NativeCall *call) {
    const char **names = scope_keep(call->thread, g_new(const char *, flag_count()));
    size_t count = 0;
    for (size_t i = 0; i < flag_count(); i++)
        if (flags_offer(call->vm->flags, flag_at(i))) names[count++] = flag_at(i)->name;
    return return_ref(call, string_array_from_outside(call->thread, names, count));
}

/* 0 with an exception if that fails. */
static Ref box_value(Thread *thread, const Flag *flag, const FlagValue *value) {
    if (value->text) return string_from_outside(thread, value->text);
    Ref box;
    bool is_boxed = flag->type == FLAG_BOOL     ? box_new(thread, 'Z', slot_int((int32_t)value->number), &box)
                    : flag->type == FLAG_DOUBLE ? box_new(thread, 'D', (Slot){.d = value->real}, &box)
                                                : box_new(thread, 'J', (Slot){.bits = value->number}, &box);
    return is_boxed ? box : 0;
}

static Ref flag_object(Thread *thread, const Flag *flag) {
    static const char *const origins[] = {"DEFAULT", "VM_CREATION", "ENVIRON_VAR", "ERGONOMIC", "MANAGEMENT"};
    const FlagValue *value = &thread->vm->flags->values[flag_index(flag)];
    OPEN_SCOPE(thread);
    const Class *constants = class_ready(thread, ORIGIN);
    if (!constants) return 0;
    Handle origin = handle_new(thread, static_get(thread->vm, constants, origins[value->origin]).ref);
    Handle name = handle_new(thread, string_new(thread, flag->name));
    Handle box = handle_new(thread, *name ? box_value(thread, flag, value) : 0);
    bool is_manageable = strstr(flag->kind, "manageable");
    return *box ? call_new(thread, FLAG, "(" STRING OBJECT "ZZL" ORIGIN ";)V", name, box, is_manageable,
                           is_manageable, origin)
                : 0;
}

/* Without names, it gives those that can be managed. */
static bool get_flags(NativeCall *call) {
    Vm *vm = call->vm;
    bool has_names = call->args[0].ref;
    int32_t room = call->args[2].i, count = 0;
    for (int32_t i = 0; i < room && (size_t)i < flag_count(); i++) {
        const Flag *flag =
            has_names ? flag_named(string_text(call->thread, array_get_ref(vm, call->args[0].ref, i)))
                      : flag_at((size_t)i);
        if (!flag || !flags_offer(vm->flags, flag) || !(has_names || strstr(flag->kind, "manageable")))
            continue;
        Ref object = flag_object(call->thread, flag);
        if (!object) return false;
        array_set_ref(vm, call->args[1].ref, count++, object);
    }
    return return_int(call, count);
}

/* The class library has seen to it that the flag is there, can be managed, and has this type. */
static bool manage(NativeCall *call, const char *text) {
    Vm *vm = call->vm;
    const Flag *flag = flag_named(string_text(call->thread, call->args[0].ref));
    if (!flag || !text) return throw_new(call->thread, ILLEGAL_ARGUMENT, "Flag does not exist.");
    FlagValue *value = &vm->flags->values[flag_index(flag)], old = *value;
    if (!flags_manage(vm->flags, flag, text))
        return throw_new(call->thread, ILLEGAL_ARGUMENT,
                         flag->treatment > UNRECOGNIZED ? "%s error: jvmscope does not support that value."
                                                        : "%s error: value violates its flag's range.",
                         flag->name);
    uint32_t least = (uint32_t)flags_number(vm->flags, "MinHeapFreeRatio");
    uint32_t most = (uint32_t)flags_number(vm->flags, "MaxHeapFreeRatio");
    if (least > most) {
        *value = old;
        return throw_new(call->thread, ILLEGAL_ARGUMENT, "%s error: value violates its flag's constraint.",
                         flag->name);
    }
    vm->options.heap.min_free_ratio = least;
    vm->options.heap.max_free_ratio = most;
    return true;
}

static bool set_long(NativeCall *call) {
    return manage(call, scope_keep(call->thread, g_strdup_printf("%" PRId64, call->args[1].l)));
}

static bool set_double(NativeCall *call) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return manage(call, g_ascii_dtostr(text, sizeof text, call->args[1].d));
}

static bool set_boolean(NativeCall *call) {
    return manage(call, call->args[1].i ? "true" : "false");
}

static bool set_string(NativeCall *call) {
    return manage(call, string_for_outside(call->thread, call->args[1].ref));
}

const Native flag_natives[] = {
    {"initialize()V", native_nothing},
    {"getInternalFlagCount()I", count_flags},
    {"getAllFlagNames()[" STRING, all_flag_names},
    {"getFlags([" STRING "[L" FLAG ";I)I", get_flags},
    {"setLongValue(" STRING "J)V", set_long},
    {"setDoubleValue(" STRING "D)V", set_double},
    {"setBooleanValue(" STRING "Z)V", set_boolean},
    {"setStringValue(" STRING STRING ")V", set_string},
    {0},
};

static bool dump_heap(NativeCall *call) {
    if (!call->args[1].ref)
        return throw_new(call->thread, "java/lang/NullPointerException", "Output file name cannot be null.");
    const char *path = string_for_outside(call->thread, call->args[1].ref);
    bool wants_only_live = call->args[2].i;
    struct stat status;
    if (wants_only_live && !path_status(call->thread, path, 0, &status))
        call->vm->heap.collector->collect(call->thread, CAUSE_HEAP_DUMP, 0);
    return heap_dump_to_file(call->thread, path) ||
           throw_new(call->thread, "java/io/IOException", "%s", g_strerror(errno));
}

const Native diagnostic_natives[] = {{"dumpHeap0(" STRING "Z)V", dump_heap}, {0}};
